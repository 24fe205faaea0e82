//! Installs the programs that a cluster needs into a cache, from the conda-forge packages in `lock.json` and from Argo CD's releases.

mod cache;
mod conda;
mod download;
mod releases;
mod toolset;
mod versions;
mod wanted;

use std::path::PathBuf;

pub use cache::Cache;
pub use releases::{Releases, UPSTREAM};
pub use toolset::Toolset;
pub use versions::default_version;
pub use wanted::{Wanted, available};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this user has no cache directory; set ROLLCHECK_CACHE to one")]
    NoCache,
    #[error("cannot write to the cache at {}: {cause}; set ROLLCHECK_CACHE to a writable directory", path.display())]
    Cache { path: PathBuf, cause: std::io::Error },
    #[error(
        "there is no Argo CD {version}: {place} has no v{version}/{file}; check the version, or use --argocd-binary. These need no such download: {available}"
    )]
    UnknownVersion { version: String, place: String, file: String, available: String },
    #[error("{place} lists no release of Argo CD {wanted}; check the version, or give its patch number too")]
    NoSuchMinor { wanted: String, place: String },
    #[error(
        "cannot read Argo CD's releases at {place}: {cause}; check the network, name a mirror in ROLLCHECK_RELEASES_URL, or use --argocd-binary"
    )]
    Unreachable { place: String, cause: String },
    #[error(
        "{place} has reached its rate limit; try again {when}, or name another mirror in ROLLCHECK_RELEASES_URL"
    )]
    RateLimit { place: String, when: String },
    #[error(
        "cannot install Argo CD {version} from {place}: {cause}; nothing of it is kept, and the next run starts afresh"
    )]
    Release { version: String, place: String, cause: String },
    #[error("rollcheck can install no {0} for this platform; put `kind` on PATH, and use --backend kind")]
    Platform(String),
    #[error(
        "cannot install {toolset}: {cause}; this needs to reach conda.anaconda.org, and the next run starts afresh"
    )]
    Install { toolset: String, cause: String },
}

impl Error {
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::UnknownVersion { .. } | Self::NoSuchMinor { .. })
    }
}
