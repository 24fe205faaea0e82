//! What a scenario may ask of a cluster, whichever backend provides it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use rollcheck_argocd::Controller;
use semver::Version;
use serde::{Deserialize, Serialize};

use super::{Error, Rendered};

/// What is being tested, as read from the running programs, and how to reach it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Facts {
    pub argocd: Version,
    pub kubernetes: String,
    /// Argo CD's namespace.
    pub namespace: String,
    /// `schemaless` or `upstream`.
    pub crds: String,
    /// An image with a shell, where there is a kubelet to run it.
    pub image: Option<String>,
    /// Built-in kinds whose controllers do not run, so that their objects never get a status.
    #[serde(default)]
    pub idle_kinds: Vec<String>,
    /// How the cluster differs from what this version ships with, in sentences.
    #[serde(default)]
    pub remarks: Vec<String>,
    /// How long the ApplicationSet controller waits before a step, by design.
    #[serde(default)]
    pub refresh_grace_seconds: u64,
    /// The directory and URL under which every scenario's repository lies.
    pub repositories: Repository,
    pub kubeconfig: PathBuf,
    pub context: Option<String>,
}

impl Facts {
    /// The `kubectl` command with which a person reaches the cluster.
    pub fn kubectl(&self) -> Vec<String> {
        let words = ["kubectl".to_owned(), format!("--kubeconfig={}", self.kubeconfig.display())];
        let context = self.context.iter().map(|context| format!("--context={context}"));
        words.into_iter().chain(context).chain([format!("--namespace={}", self.namespace)]).collect()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Repository {
    /// The directory in which the harness commits.
    pub dir: PathBuf,
    /// How Argo CD reaches it.
    pub url: String,
}

impl Repository {
    pub fn join(&self, id: &str) -> Self {
        Self { dir: self.dir.join(id), url: format!("{}/{id}", self.url) }
    }
}

/// A second cluster for Argo CD to deploy to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Remote {
    pub kubeconfig: PathBuf,
    /// The `server` and the `config` of a Secret that adds it to Argo CD.
    pub server: String,
    pub config: String,
}

impl Remote {
    pub async fn client(&self) -> Result<kube::Client, Error> {
        Ok(super::kubeconfig::connect(&self.kubeconfig, None).await?.client)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CliOutput {
    pub exit: i32,
    /// Standard output, then standard error.
    pub text: String,
}

/// A part of the cluster that stopped without being asked to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Breakdown {
    pub component: String,
    /// Set when the part is one of the controllers under test and it crashed by itself.
    pub crashed: Option<Controller>,
    /// How it ended, and the end of its log.
    pub detail: String,
}

/// How far each component's log had got at some moment.
pub type LogMarks = BTreeMap<String, u64>;

/// A Kubernetes API with Argo CD on it.
#[async_trait]
pub trait Cluster: Send + Sync {
    fn client(&self) -> kube::Client;
    fn facts(&self) -> &Facts;
    /// Lets Argo CD read what has been committed to a scenario's repository, if it cannot already.
    async fn publish(&self, _id: &str) -> Result<(), Error> {
        Ok(())
    }
    /// Has the repo server answer a `ManifestRequest`, which is given as JSON.
    async fn render(&self, request: &serde_json::Value) -> Result<Rendered, Error>;

    /// Returns once the controller can no longer act.
    async fn pause(&self, controller: Controller) -> Result<(), Error>;
    /// Harmless on a controller that is not paused.
    async fn resume(&self, controller: Controller) -> Result<(), Error>;
    /// Kills the controller, paused or not, and returns once a new one runs.
    async fn restart(&self, controller: Controller) -> Result<(), Error>;
    /// Holds back the controller's watch events for these resources, such as `deployments`, and lets all others
    /// through. The first call restarts the controller behind a relay.
    async fn lag(&self, _controller: Controller, _resources: Vec<String>) -> Result<(), Error> {
        Err(Error::Unsuitable("only the local backend can hold back watch events".to_owned()))
    }

    /// Starts the second cluster, unless it runs already.
    async fn remote(&self) -> Result<Remote, Error> {
        Err(Error::Unsuitable("only the local backend has a second cluster".to_owned()))
    }

    /// Runs the `argocd` CLI as an administrator.
    async fn argocd(&self, args: &[String]) -> Result<CliOutput, Error>;
    /// The command with which a person runs the `argocd` CLI against this cluster.
    async fn argocd_command(&self) -> Result<Vec<String>, Error>;

    /// Cheap enough to ask several times a second.
    async fn breakdown(&self) -> Option<Breakdown>;
    async fn mark_logs(&self) -> LogMarks;
    /// Writes what each component has logged since `marks` to `dir/COMPONENT.log`.
    async fn save_logs(&self, marks: &LogMarks, dir: &Path) -> Result<(), Error>;
    /// Stops and removes all that was started; later calls do nothing.
    async fn stop(&self);
    /// Makes sure that nobody gets this cluster again.
    async fn discard(&self) {
        self.stop().await;
    }
}
