//! Plays fixtures on clusters, and schedules them.

mod attempt;
mod barrier;
mod cleanup;
mod finish;
mod job;
mod lag;
mod objects;
mod outage;
mod paths;
mod play;
mod pool;
mod probe;
mod provider;
mod remote;
mod session;
mod settings;
mod settle;
mod shard;
mod witness;
mod workload;

pub use cleanup::remove_every_run;
pub use job::{Job, Options};
use rollcheck_cluster::{backend, git};
use rollcheck_scenario::fixture;
pub use session::Session;
pub use shard::Shard;

use crate::record;

/// Why an attempt could not be played to its end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cluster(#[from] backend::Error),
    #[error(transparent)]
    Controller(#[from] crate::controller::Error),
    #[error(transparent)]
    Fixture(#[from] fixture::Error),
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error(transparent)]
    Record(#[from] record::Error),
    #[error(transparent)]
    Report(#[from] crate::report::Error),
    #[error("the cluster would not {act}: {}", describe(.cause))]
    Refused { act: String, cause: Box<kube::Error> },
    #[error("the cluster serves no kind `{0}`; check its spelling, or apply its CRD first")]
    UnknownKind(String),
    #[error(
        "`{0}` is on the second cluster, which the fixture lacks; use ${{remote}}, or `needs: {{remoteCluster: true}}`"
    )]
    NoRemote(String),
    #[error("there is no application `{0}` to refresh; wait for it to exist first")]
    UnknownApplication(String),
    #[error(
        "{0} is not the run's own, and on an existing cluster nothing else is touched; put ${{id}} in its name"
    )]
    Foreign(String),
    #[error("cannot write to {path}: {1}", path = .0.display())]
    Directory(std::path::PathBuf, std::io::Error),
    #[error("the cluster did not {0} within {1} s")]
    Overdue(&'static str, u64),
    #[error("no cluster: {0}")]
    NoCluster(String),
    /// `argocd` is the version that the program reported, if it got that far.
    #[error("{cause}")]
    NotStarted { argocd: Option<semver::Version>, cause: String },
}

impl Error {
    pub fn refused(act: impl std::fmt::Display) -> impl FnOnce(kube::Error) -> Self {
        move |cause| Self::Refused { act: act.to_string(), cause: Box::new(cause) }
    }
}

fn describe(cause: &kube::Error) -> String {
    match cause {
        kube::Error::Api(status) => crate::withheld::quote(&status.message),
        other => rollcheck_cluster::net::causes(other),
    }
}

/// `None` where the object is not there.
fn if_found<T>(result: kube::Result<T>) -> kube::Result<Option<T>> {
    match result {
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
        other => other.map(Some),
    }
}
