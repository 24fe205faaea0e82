//! Downloads conda packages, checks each against its checksum, and unpacks what is needed of them.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use futures::future::try_join_all;

use super::download::{self, Failure};
use super::toolset::Package;
use super::{Error, Toolset};
use crate::net::{self, causes};

pub async fn install(toolset: &Toolset, prefix: &Path) -> Result<(), Error> {
    let installed = async {
        std::fs::create_dir_all(prefix)?;
        let client = &net::http().build()?;
        let downloads = toolset.packages.iter().map(|package| download(client, package, prefix));
        // Nothing is unpacked until every package has proved sound.
        let unpacks =
            try_join_all(downloads).await?.into_iter().zip(&toolset.packages).map(|(file, package)| {
                let (is_zip, prefix, programs) =
                    (package.url.ends_with(".conda"), prefix.to_owned(), toolset.programs);
                tokio::task::spawn_blocking(move || unpack(file, is_zip, &prefix, programs))
            });
        try_join_all(unpacks).await?.into_iter().collect::<Result<(), Failure>>()
    };
    installed.await.map_err(|error| Error::Install { toolset: toolset.to_string(), cause: causes(&*error) })
}

async fn download(client: &reqwest::Client, package: &Package, dir: &Path) -> Result<File, Failure> {
    download::checked(client.get(&package.url).send().await?.error_for_status()?, &package.sha256, dir).await
}

/// A `.conda` package is a zip file with a `pkg-*.tar.zst` in it. The older kind is a `.tar.bz2`.
fn unpack(file: File, is_zip: bool, prefix: &Path, programs: &[&str]) -> Result<(), Failure> {
    if !is_zip {
        return unpack_tar(bzip2::read::MultiBzDecoder::new(file), prefix, programs);
    }
    let mut zip = zip::ZipArchive::new(BufReader::new(file))?;
    let name = zip
        .file_names()
        .flatten()
        .find(|name| name.starts_with("pkg-"))
        .ok_or("the package is empty")?
        .into_owned();
    unpack_tar(zstd::Decoder::new(zip.by_name(&name)?)?, prefix, programs)
}

/// The programs find their libraries in `../lib`, so nothing in them has to be rewritten.
fn unpack_tar(tar: impl Read, prefix: &Path, programs: &[&str]) -> Result<(), Failure> {
    for entry in tar::Archive::new(tar).entries()? {
        let mut entry = entry?;
        let path = entry.path()?;
        if path.starts_with("lib") || programs.iter().any(|program| path == Path::new("bin").join(program)) {
            entry.unpack_in(prefix)?;
        }
    }
    Ok(())
}
