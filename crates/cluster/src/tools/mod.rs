//! Installs the programs that a cluster needs into a cache, from the conda-forge packages in `lock.json`.

mod cache;
mod conda;
mod toolset;

use std::path::PathBuf;

pub use cache::Cache;
pub use toolset::Toolset;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this user has no cache directory; set ROLLCHECK_CACHE to one")]
    NoCache,
    #[error("cannot write to the cache at {}: {cause}; set ROLLCHECK_CACHE to a writable directory", path.display())]
    Cache { path: PathBuf, cause: std::io::Error },
    #[error(
        "rollcheck can install no Argo CD {version}; it has: {available}; for any other, use --argocd-binary or --backend kind"
    )]
    UnknownVersion { version: String, available: String },
    #[error("rollcheck can install no {0} for this platform; put `kind` on PATH, and use --backend kind")]
    Platform(String),
    #[error(
        "cannot install {toolset}: {cause}; this needs to reach conda.anaconda.org, and the next run starts afresh"
    )]
    Install { toolset: String, cause: String },
}

impl Error {
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::UnknownVersion { .. })
    }
}
