//! The cache on disk: one prefix per toolset, used only once it is marked complete.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use semver::Version;

use super::toolset::ARGOCD;
use super::{Error, Toolset, conda};
use crate::progress::Progress;

const MARKER: &str = ".complete";

#[derive(Debug, Clone)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    /// `ROLLCHECK_CACHE`, or `rollcheck` in the user's cache directory.
    pub fn from_env() -> Result<Self, Error> {
        let root = match std::env::var_os("ROLLCHECK_CACHE").filter(|path| !path.is_empty()) {
            Some(path) => PathBuf::from(path),
            None => dirs::cache_dir().ok_or(Error::NoCache)?.join("rollcheck"),
        };
        // Absolute, since child processes run in another directory.
        let root = std::path::absolute(&root).map_err(|cause| Error::Cache { path: root, cause })?;
        Ok(Self { root })
    }

    #[cfg(test)]
    pub(super) fn at(root: &Path) -> Self {
        Self { root: root.to_owned() }
    }

    /// The releases of Argo CD that have been downloaded.
    pub(super) fn releases(&self) -> BTreeSet<Version> {
        let entries = fs::read_dir(self.root.join("tools")).into_iter().flatten().flatten();
        let version = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.strip_prefix(ARGOCD)?.rsplit_once('-')?.0.parse().ok()
        };
        entries
            .filter_map(version)
            .filter(|version: &Version| version.pre.is_empty() && self.has(&Toolset::argocd(version)))
            .collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn has(&self, toolset: &Toolset) -> bool {
        is_complete(toolset, &self.root.join("tools").join(toolset.directory_name()))
    }

    pub fn check_writable(&self) -> Result<(), Error> {
        let probe = fs::create_dir_all(&self.root).and_then(|()| tempfile::tempfile_in(&self.root));
        probe.map(drop).map_err(|cause| Error::Cache { path: self.root.clone(), cause })
    }

    /// The directory that holds the toolset's programs, which are installed first if need be.
    pub async fn provide(&self, toolset: &Toolset, progress: &Progress) -> Result<PathBuf, Error> {
        toolset.check_locked()?;
        let name = toolset.directory_name();
        let tools = self.root.join("tools");
        let prefix = tools.join(&name);
        if is_complete(toolset, &prefix) {
            return Ok(prefix.join("bin"));
        }

        let unwritable = |cause| Error::Cache { path: self.root.clone(), cause };
        fs::create_dir_all(&tools).map_err(unwritable)?;
        let _lock = lock(&tools.join(format!("{name}.lock")), progress).await.map_err(unwritable)?;
        if is_complete(toolset, &prefix) {
            return Ok(prefix.join("bin"));
        }

        // Nothing from an earlier attempt is trusted.
        remove(&prefix).map_err(unwritable)?;
        let _activity = progress.begin(&format!("Installing {toolset} from {}", toolset.source()));
        let installed = match &toolset.release {
            Some((version, from)) => from.install(version, &prefix).await,
            None => conda::install(toolset, &prefix).await,
        };
        installed.inspect_err(|_| drop(remove(&prefix)))?;
        let sizes = inventory(toolset, &prefix)
            .map_err(|cause| Error::Install { toolset: toolset.to_string(), cause: cause.to_string() })?;
        fs::write(prefix.join(MARKER), sizes).map_err(unwritable)?;
        Ok(prefix.join("bin"))
    }
}

fn is_complete(toolset: &Toolset, prefix: &Path) -> bool {
    match (fs::read_to_string(prefix.join(MARKER)), inventory(toolset, prefix)) {
        (Ok(recorded), Ok(found)) => recorded == found,
        _ => false,
    }
}

/// Each program's size: enough to notice a cut or deleted file without reading hundreds of megabytes.
fn inventory(toolset: &Toolset, prefix: &Path) -> io::Result<String> {
    toolset
        .programs
        .iter()
        .map(|program| match fs::metadata(prefix.join("bin").join(program)) {
            Ok(file) => Ok(format!("{program} {}\n", file.len())),
            Err(error) => Err(io::Error::other(format!("bin/{program}: {error}"))),
        })
        .collect()
}

/// Polls rather than blocks, so that dropping the future gives up the wait.
async fn lock(path: &Path, progress: &Progress) -> io::Result<File> {
    let file = File::create(path)?;
    let mut waiting = None;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => {
                waiting.get_or_insert_with(|| progress.begin("Waiting for another download into the cache"));
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

fn remove(dir: &Path) -> io::Result<()> {
    match fs::remove_dir_all(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

#[cfg(test)]
mod tests;
