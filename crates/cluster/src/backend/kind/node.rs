//! The kind cluster itself, which cannot outlive this process.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use async_trait::async_trait;
use kube::config::Kubeconfig;
use tokio::process::Command;

use super::docker;
use super::leftovers::{CLAIMS, REMOVE_CONTAINERS};
use crate::backend::Error;
use crate::backend::claim::Claim;
use crate::backend::cleanup_guard::CleanupGuard;
use crate::backend::installed::Host;
use crate::backend::objects::{NAMESPACE, new_id};
use crate::progress::Progress;
use crate::tools::{Cache, Toolset};

pub struct Node {
    pub name: String,
    pub dir: PathBuf,
    pub kubeconfig: PathBuf,
    kind: PathBuf,
    group: i32,
    owned: Mutex<Option<Owned>>,
}

/// If Docker does not remove the containers now, the claim's file is left so that a later run removes them.
struct Owned(CleanupGuard, Claim);

impl Drop for Owned {
    fn drop(&mut self) {
        if !self.0.end() {
            self.1.abandon();
        }
    }
}

impl Node {
    pub async fn create(image: Option<&str>, cache: &Cache, progress: &Progress) -> Result<Self, Error> {
        let kind = match docker::output(Command::new("kind").arg("version")).await {
            Ok(_) => PathBuf::from("kind"),
            Err(_) => cache.provide(&Toolset::kind(), progress).await?.join("kind"),
        };
        let name = new_id().replace("rc-", "rollcheck-");
        let cleanup_guard = CleanupGuard::with_cleanup(REMOVE_CONTAINERS, &name)
            .map_err(Error::io("make a private directory"))?;
        let dir = cleanup_guard.dir().to_owned();
        let claim = Claim::stake(&cache.path(CLAIMS), &name, &dir.to_string_lossy());
        let claim = claim.map_err(Error::io("note the cluster in the cache"))?;
        let (kubeconfig, group) = (dir.join("kubeconfig"), cleanup_guard.group());
        let node =
            Self { name, dir, kubeconfig, kind, group, owned: Mutex::new(Some(Owned(cleanup_guard, claim))) };

        let _activity = progress.begin(&format!("Creating the kind cluster {}", node.name));
        let image = image.map(|image| format!("--image={image}"));
        node.kind(&["create", "cluster"], image.as_deref().as_slice()).await?;
        node.default_to_argocd().map_err(Error::io("rewrite the cluster's kubeconfig"))?;
        Ok(node)
    }

    pub async fn load(&self, images: &[&str], progress: &Progress) -> Result<(), Error> {
        if images.is_empty() {
            return Ok(());
        }
        let _activity = progress.begin(&format!("Loading {}", images.join(" and ")));
        // With Docker's containerd store, `kind load docker-image` asks for platforms that were never pulled.
        let archive = self.dir.join("images.tar").to_string_lossy().into_owned();
        docker::save(images, &archive)
            .await
            .map_err(|output| Error::Command { action: "save the images with docker".to_owned(), output })?;
        let loaded = self.kind(&["load", "image-archive"], &[&archive]).await;
        let _ = std::fs::remove_file(archive);
        loaded
    }

    async fn kind(&self, verb: &[&str], args: &[&str]) -> Result<(), Error> {
        let mut command = Command::new(&self.kind);
        command.args(verb).args(["--name", &self.name]).args(args).process_group(self.group);
        // The user's own kubeconfig stays as it is, and image archives go where they are sure to be removed.
        command.env("KUBECONFIG", &self.kubeconfig).env("TMPDIR", &self.dir);
        command.env("KIND_EXPERIMENTAL_PROVIDER", "docker").env_remove("KIND_EXPERIMENTAL_DOCKER_NETWORK");
        let done = docker::output(&mut command).await;
        done.map(drop)
            .map_err(|output| Error::Command { action: format!("{} with kind", verb.join(" ")), output })
    }

    /// `argocd --core` takes Argo CD's namespace from the context.
    fn default_to_argocd(&self) -> std::io::Result<()> {
        let mut config = Kubeconfig::read_from(&self.kubeconfig).map_err(std::io::Error::other)?;
        for context in config.contexts.iter_mut().filter_map(|named| named.context.as_mut()) {
            context.namespace = Some(NAMESPACE.to_owned());
        }
        std::fs::write(&self.kubeconfig, serde_json::to_vec(&config)?)
    }
}

#[async_trait]
impl Host for Node {
    /// Nothing to send, since the git server has the repositories' directory mounted.
    async fn publish(&self, _id: &str) -> Result<(), Error> {
        Ok(())
    }

    async fn stop(&self) {
        let owned = self.owned.lock().unwrap_or_else(PoisonError::into_inner).take();
        let _ = tokio::task::spawn_blocking(move || drop(owned)).await;
    }
}
