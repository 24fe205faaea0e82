//! The reference as a live controller, in place of RollingSync. Argo CD still generates and syncs.

mod behaviour;
mod live;
#[cfg(test)]
pub mod mutants;
mod observe;
mod observed;
pub mod takeover;

pub use behaviour::{Behaviour, REFERENCE};
pub use live::Live;

/// What a history's header calls Argo CD's own controller.
pub const ARGOCD: &str = "argocd";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the reference controller cannot read the repository: {0}")]
    Git(#[from] rollcheck_cluster::git::Error),
    #[error(transparent)]
    Record(#[from] crate::record::Error),
    #[error("the reference controller cannot use the cluster: {}", rollcheck_cluster::net::causes(.0))]
    Kubernetes(Box<kube::Error>),
}

impl Error {
    fn is_stale_write(&self) -> bool {
        let Self::Kubernetes(cause) = self else { return false };
        matches!(&**cause, kube::Error::Api(status) if matches!(status.code, 404 | 409))
    }
}

impl From<kube::Error> for Error {
    fn from(cause: kube::Error) -> Self {
        Self::Kubernetes(Box::new(cause))
    }
}
