//! Why no plan could be made.

use std::path::PathBuf;

use rollcheck_cluster::{backend, git};
use rollcheck_scenario::{text, yaml};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] yaml::Error),
    #[error(transparent)]
    File(#[from] text::Error),
    /// It holds a line for each file that was skipped.
    #[error("there is no ApplicationSet, Application or AppProject in this input{0}")]
    NothingToPlan(String),
    #[error(
        "these make the same applications in different ways: {}; name the one to plan, or list it under `files` in rollcheck.yaml",
        Vec::from_iter(.0.iter().map(String::as_str)).join(", ")
    )]
    Ambiguous(std::collections::BTreeSet<String>),
    #[error("git cannot list the files of {}; see that git is installed, and that the directory can be read", .0.display())]
    Unlisted(PathBuf),
    #[error("--since needs files in a git working tree")]
    NoWorktree,
    #[error(
        "--since would take what a sparse checkout leaves out for deleted; run `git sparse-checkout disable`"
    )]
    Sparse,
    #[error("the repository has no revision {0:?}; in CI, fetch it too, as with `fetch-depth: 0`")]
    NoRevision(String),
    #[error(transparent)]
    Cluster(#[from] backend::Error),
    #[error("no cluster: {0}")]
    ClusterDied(String),
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error("cannot write to {path}: {1}", path = .0.display())]
    Unwritable(PathBuf, std::io::Error),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether the user's files or arguments are the cause, rather than the machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Cluster(error) => error.is_bad_input(),
            Self::ClusterDied(_)
            | Self::Git(_)
            | Self::Unlisted(_)
            | Self::Unwritable(..)
            | Self::Interrupted => false,
            _ => true,
        }
    }
}
