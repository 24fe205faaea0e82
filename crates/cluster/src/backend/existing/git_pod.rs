//! A git server inside the cluster, so that the cluster need not reach this machine.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use k8s_openapi::api::core::v1::{Namespace, Pod};
use kube::Api;
use kube::api::{DeleteParams, ListParams};
use serde_json::{Value, json};

use crate::backend::cleanup_guard::CleanupGuard;
use crate::backend::installed::{Host, container, obstacle, succeed, until};
use crate::backend::objects::{Place, RUN_LABEL, new_id};
use crate::backend::trial::Trial;
use crate::backend::{Error, Repository};
use crate::git::{self, DAEMON};
use crate::net::causes;

/// Takes a repository's name, and the size of the bundle on standard input.
const RECEIVE: &str = r#"set -e
git init --quiet --bare "/git/$1"; cd "/git/$1"; git symbolic-ref HEAD refs/heads/main
head -c "$2" >incoming; git fetch --quiet --atomic --force incoming 'refs/*:refs/*'"#;
const START_SECONDS: u64 = 180;
const STOP_SECONDS: u64 = 60;

pub struct GitPod {
    /// The trial has the same id as the pod, and its objects are removed with the pod.
    pub trial: Trial,
    api: Api<Pod>,
    dir: std::path::PathBuf,
    cleanup_guard: Mutex<Option<CleanupGuard>>,
}

impl GitPod {
    pub fn new(place: &Place) -> Result<Self, Error> {
        let cleanup_guard = CleanupGuard::new().map_err(Error::io("make a private directory"))?;
        Ok(Self {
            trial: Trial { place: place.clone(), id: new_id() },
            api: Api::namespaced(place.client.clone(), &place.namespace),
            dir: cleanup_guard.dir().to_owned(),
            cleanup_guard: Mutex::new(Some(cleanup_guard)),
        })
    }

    pub async fn start(&self, repo_server: &Pod) -> Result<Repository, Error> {
        self.trial.place.create(self.manifest(repo_server)).await?;
        let address = async || {
            let pod = self.api.get(&self.name()).await.map_err(|error| causes(&error))?;
            match obstacle(&pod) {
                Ok(Some(why)) => Err(why),
                Ok(None) => {
                    pod.status.and_then(|status| status.pod_ip).map(Ok).ok_or("it has no address".to_owned())
                }
                Err(hopeless) => Ok(Err(hopeless)),
            }
        };
        let address = until("the git server", "ready", START_SECONDS, address).await??;
        let host = if address.contains(':') { format!("[{address}]") } else { address };
        Ok(Repository { dir: self.dir.clone(), url: format!("git://{host}") })
    }

    fn name(&self) -> String {
        format!("{}-git", self.trial.id)
    }

    /// Copies the repo server's image and security settings, which the cluster is known to accept.
    fn manifest(&self, repo_server: &Pod) -> Value {
        let (model, spec) = (container(repo_server), repo_server.spec.clone().unwrap_or_default());
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": self.name(), "labels": {RUN_LABEL: self.trial.id}},
            "spec": {
                "automountServiceAccountToken": false,
                "terminationGracePeriodSeconds": 1,
                "imagePullSecrets": spec.image_pull_secrets,
                "securityContext": spec.security_context,
                "nodeSelector": spec.node_selector,
                "tolerations": spec.tolerations,
                "volumes": [{"name": "git", "emptyDir": {}}],
                "containers": [{
                    "name": "git",
                    "image": model.image,
                    "imagePullPolicy": "IfNotPresent",
                    "command": ["git"],
                    "args": DAEMON,
                    "securityContext": model.security_context,
                    "resources": {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "1", "memory": "256Mi"}},
                    "volumeMounts": [{"name": "git", "mountPath": "/git"}],
                }],
            },
        })
    }

    async fn remove(&self) {
        self.trial.end().await;
        let _ = self.api.delete(&self.name(), &DeleteParams::default()).await;
        // Wait until the pod and the runs' namespaces are really gone, so that nothing is left when rollcheck exits.
        let namespaces: Api<Namespace> = Api::all(self.trial.place.client.clone());
        let gone = async || {
            let pod = self.api.get_metadata_opt(&self.name()).await.ok().flatten();
            let listed = namespaces.list_metadata(&ListParams::default().labels(RUN_LABEL)).await;
            let is_ending =
                listed.into_iter().flatten().any(|namespace| namespace.metadata.deletion_timestamp.is_some());
            if pod.is_some() || is_ending { Err(String::new()) } else { Ok(()) }
        };
        let _ = until("the run's objects", "gone", STOP_SECONDS, gone).await;
    }
}

#[async_trait]
impl Host for GitPod {
    async fn publish(&self, id: &str) -> Result<(), Error> {
        let bundle = git::bundle(&self.dir.join(id)).await?;
        let pod = self.api.get(&self.name()).await.map_err(Error::kubernetes("find the git server"))?;
        let command = ["sh", "-c", RECEIVE, "sh", id, &bundle.len().to_string()];
        succeed(&self.api, &pod, &command, &bundle, "send a commit to the git server").await.map(drop)
    }

    fn git_pod(&self) -> Option<String> {
        Some(self.name())
    }

    async fn stop(&self) {
        let cleanup_guard = self.cleanup_guard.lock().unwrap_or_else(PoisonError::into_inner).take();
        if cleanup_guard.is_some() {
            let _ = tokio::time::timeout(Duration::from_secs(2 * STOP_SECONDS), self.remove()).await;
        }
    }
}

/// Cleans up after an interrupted start. Blocking is safe, since the runtime's other threads serve the client.
impl Drop for GitPod {
    fn drop(&mut self) {
        let is_running = self.cleanup_guard.get_mut().is_ok_and(|cleanup_guard| cleanup_guard.is_some());
        if let Some(runtime) = tokio::runtime::Handle::try_current().ok().filter(|_| is_running) {
            tokio::task::block_in_place(|| runtime.block_on(self.stop()));
        }
    }
}
