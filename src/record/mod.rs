//! Turns Kubernetes watches and Argo CD's renderings into a history file.

mod clusters;
mod hydrated;
mod journal;
mod renderer;
mod renderings;
mod secrets;
mod snapshot;
mod stream;
#[cfg(test)]
mod tests;
mod watches;
mod wire;

use std::path::PathBuf;

pub use clusters::{Clients, Clusters, REMOTE_NAME, global_projects};
pub use journal::{Journal, LastSeen};
pub use renderer::Renderer;
pub use secrets::{Secrets, keep_outcome_only};
pub use stream::WITNESS;
pub use watches::{Watches, discover};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot write the history {}: {cause}", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("cannot read {what} from the cluster: {cause}")]
    Read { what: String, cause: Box<kube::Error> },
    #[error("two namespaces have a {0}, and a history tells them apart only by name; rename one")]
    Namesakes(String),
    #[error(transparent)]
    Git(#[from] rollcheck_cluster::git::Error),
    #[error(transparent)]
    Cluster(#[from] rollcheck_cluster::backend::Error),
}

impl Error {
    fn reading(what: &str) -> impl Fn(kube::Error) -> Self + use<> {
        let what = what.to_owned();
        move |cause| Self::Read { what: what.clone(), cause: Box::new(cause) }
    }

    fn is_not_found(&self) -> bool {
        matches!(self, Self::Read { cause, .. } if matches!(&**cause, kube::Error::Api(status) if status.code == 404))
    }
}
