//! Downloads one file, and checks it against its checksum.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;

use ring::digest::{Context, SHA256};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The file has no name, so it is gone however the process ends.
pub async fn checked(mut response: reqwest::Response, sha256: &str, dir: &Path) -> Result<File, Failure> {
    let name = response.url().path().rsplit('/').next().unwrap_or_default().to_owned();
    tracing::info!(name, "downloading");
    let (mut file, mut digest) = (tempfile::tempfile_in(dir)?, Context::new(&SHA256));
    let cut = |error: reqwest::Error| {
        format!("the download of {name} was cut short: {}", crate::net::causes(&error.without_url()))
    };
    while let Some(chunk) = response.chunk().await.map_err(cut)? {
        digest.update(&chunk);
        file.write_all(&chunk)?;
    }
    if !String::from_iter(digest.finish().as_ref().iter().map(|byte| format!("{byte:02x}")))
        .eq_ignore_ascii_case(sha256)
    {
        return Err(format!("{name} does not have the checksum that it should").into());
    }
    file.rewind()?;
    Ok(file)
}
