//! The kind backend: a cluster in Docker, with Argo CD from its install manifest.

mod adapt;
pub(super) mod docker;
mod git_server;
mod install;
mod leftovers;
mod node;

pub use self::leftovers::remove_leftovers;
use self::node::Node;
use super::installed::{self, Installed, Logs, Pods};
use super::manifest::Manifest;
use super::objects::{NAMESPACE, Place};
use super::{Error, Facts, LogMarks, Request, kubeconfig};
use crate::progress::Progress;
use crate::tools::Cache;

pub async fn start(request: &Request, progress: &Progress) -> Result<Installed, Error> {
    // Check every prerequisite first, so that no cluster is made only to fail.
    let cache = Cache::from_env()?;
    docker::server_version().await?;
    let manifest = match &request.install_manifest {
        Some(location) => Manifest::read(location).await?,
        None => Manifest::upstream(&request.argocd, &cache).await?,
    };
    let installation = adapt::installation(manifest, request)?;
    let loaded: Vec<&str> =
        [&request.argocd_image, &request.redis_image].into_iter().flatten().map(String::as_str).collect();
    for image in request.node_image.iter().map(String::as_str).chain(loaded.iter().copied()) {
        docker::provide(image, progress).await?;
    }
    let git_image = docker::provide(&installation.image, progress).await?;
    remove_leftovers(progress).await?;

    let node = Node::create(request.node_image.as_deref(), &cache, progress).await?;
    let place = Place::of_argocd(&kubeconfig::connect(&node.kubeconfig, None).await?.client);
    // The CRDs go first, so that the garbage collector can learn of them while the images load.
    install::define(&place, &installation).await?;
    node.load(&loaded, progress).await?;
    let repositories = git_server::start(&node, &git_image).await?;
    let pods = Pods::watch(&place).await?;
    if let Err(cause) = install::run(&place, &installation, &repositories, &pods, progress).await {
        let argocd = installed::argocd_version(&pods).await.unwrap_or_else(|_| request.argocd.clone());
        let dir = request.start_logs(&argocd, &cache);
        let logs = Logs::default().save(&pods, &LogMarks::new(), &dir).await.map(|()| dir);
        return Err(Error::NotStarted { argocd, cause: Box::new(cause), logs });
    }

    let facts = Facts {
        idle_kinds: Vec::new(),
        remarks: Vec::new(),
        refresh_grace_seconds: 0,
        argocd: installed::argocd_version(&pods).await?,
        kubernetes: place.kubernetes_version().await?,
        namespace: NAMESPACE.to_owned(),
        crds: "upstream".to_owned(),
        image: Some(installation.image),
        repositories,
        kubeconfig: node.kubeconfig.clone(),
        context: None,
    };
    Ok(Installed::new(facts, pods, Box::new(node)))
}
