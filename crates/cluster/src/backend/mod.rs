//! A Kubernetes API with Argo CD on it, behind one small interface.

mod claim;
mod cleanup_guard;
mod diagnosis;
mod error;
mod excerpt;
mod existing;
mod installed;
mod interface;
pub mod kept;
mod kind;
mod kubeconfig;
#[cfg(target_os = "linux")]
mod local;
pub mod manifest;
mod objects;
mod proxy;
mod repo_server;
mod request;
mod trial;

use std::sync::Arc;

pub use diagnosis::diagnose;
pub use error::Error;
pub use existing::locate;
pub use interface::{Breakdown, CliOutput, Cluster, Facts, LogMarks, Remote, Repository};
pub use kind::remove_leftovers;
pub use kubeconfig::{connect, connect_as_kubectl};
pub use objects::{Place, RUN_LABEL, argocd_resource, new_id};
pub use repo_server::{Rendered, request_context};
pub use request::{Backend, Request};

use crate::progress::Progress;

/// Returns once both Argo CD controllers reconcile. Dropping the future removes what it has started.
///
/// The cluster's client works for as long as the runtime that ran this function.
pub async fn start(request: &Request, progress: &Progress) -> Result<Arc<dyn Cluster>, Error> {
    match request.backend {
        #[cfg(target_os = "linux")]
        Backend::Local => Ok(Arc::new(local::start(request, progress).await?)),
        #[cfg(not(target_os = "linux"))]
        Backend::Local => Err(Error::NeedsLinux),
        Backend::Kind => Ok(Arc::new(kind::start(request, progress).await?)),
        Backend::Existing => Ok(Arc::new(existing::start(request, progress).await?)),
    }
}
