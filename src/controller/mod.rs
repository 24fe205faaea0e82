//! The reference as a live controller, in place of RollingSync. Argo CD still generates and syncs.

mod conduct;
mod live;
#[cfg(test)]
mod mutants;
mod sight;
mod survey;
pub mod takeover;

pub use conduct::{Conduct, REFERENCE};
pub use live::Live;

/// What a history's header calls Argo CD's own controller.
pub const ARGOCD: &str = "argocd";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the reference controller cannot read the repository: {0}")]
    Git(#[from] crate::git::Error),
    #[error(transparent)]
    Record(#[from] crate::record::Error),
    #[error("the reference controller cannot use the cluster: {}", crate::net::causes(.0))]
    Kubernetes(Box<kube::Error>),
}

impl From<kube::Error> for Error {
    fn from(cause: kube::Error) -> Self {
        Self::Kubernetes(Box::new(cause))
    }
}
