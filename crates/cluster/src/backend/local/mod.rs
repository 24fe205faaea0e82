//! The local backend: real Kubernetes and Argo CD as child processes.

mod argocd;
mod bounds;
mod commit_server;
mod credentials;
mod doorman;
mod files;
mod kubernetes;
mod logs;
mod objects;
mod port;
mod process;
mod readiness;
mod relay;
mod seal;
mod session;
mod startup;
mod supervisor;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::Api;
use nix::sys::signal::Signal;
use rollcheck_argocd::{Controller, Params};
use tokio::sync::{Mutex, OnceCell};

use self::argocd::Argocd;
use self::credentials::Credentials;
use self::kubernetes::REMOTE;
use self::relay::{Gate, Relay};
use self::session::Session;
pub use self::startup::{confines, locate, start};
use self::supervisor::Supervisor;
use super::objects::NAMESPACE;
use super::{Breakdown, CliOutput, Cluster, Error, Facts, LogMarks, Remote, Rendered};

pub struct Local {
    supervisor: Arc<Supervisor>,
    client: kube::Client,
    facts: Facts,
    argocd: Argocd,
    /// The API server's port.
    port: u16,
    tools: PathBuf,
    credentials: Credentials,
    /// One for each controller, in the order of [`Controller::BOTH`].
    gates: [Gate; 2],
    /// Started on first use, like the second cluster, since they cost CPU time that most scenarios can do without.
    relays: Mutex<BTreeMap<Controller, Relay>>,
    remote: OnceCell<Relay>,
    /// Opened on first use: most scenarios never need Argo CD's API server.
    session: Mutex<Option<Arc<Session>>>,
    /// Why it was stopped, for the scenarios that were still playing.
    last_breakdown: OnceLock<Breakdown>,
}

impl Local {
    /// The API server is replaced once the options have changed.
    async fn session(&self) -> Result<Arc<Session>, Error> {
        let (mut session, options) = (self.session.lock().await, self.options().await?);
        let current = match session.take().filter(|session| session.options == options) {
            Some(current) => current,
            None => Session::open(&self.supervisor, &self.argocd, &self.client, options).await?.into(),
        };
        Ok(session.insert(current).clone())
    }

    /// A component reads them when it starts, as its pod would.
    async fn options(&self) -> Result<Params, Error> {
        let found = Api::<ConfigMap>::namespaced(self.client(), NAMESPACE).get(Params::CONFIG_MAP).await;
        let found = found.map_err(Error::kubernetes(format!("read {}", Params::CONFIG_MAP)))?;
        Ok(Params(found.data.unwrap_or_default()))
    }

    fn signal(&self, controller: Controller, signal: Signal) -> Result<(), Error> {
        let sent = self.supervisor.with(&controller.to_string(), |process| process.signal(signal))?;
        sent.transpose().map(drop).map_err(Error::io(format!("send {signal} to the {controller}")))
    }
}

#[async_trait]
impl Cluster for Local {
    fn client(&self) -> kube::Client {
        self.client.clone()
    }

    fn facts(&self) -> &Facts {
        &self.facts
    }

    async fn render(&self, request: &serde_json::Value) -> Result<Rendered, Error> {
        self.argocd.repo_server_client()?.render(request).await
    }

    async fn pause(&self, controller: Controller) -> Result<(), Error> {
        self.signal(controller, Signal::SIGSTOP)?;
        let component = controller.to_string();
        let stopped = || async {
            match self.supervisor.with(&component, |process| process.is_stopped()) {
                Ok(Some(true)) => Ok(()),
                _ => Err("a thread still runs".to_owned()),
            }
        };
        self.supervisor.until(&component, "paused", stopped).await
    }

    async fn resume(&self, controller: Controller) -> Result<(), Error> {
        self.signal(controller, Signal::SIGCONT)
    }

    async fn restart(&self, controller: Controller) -> Result<(), Error> {
        self.supervisor.check_running()?;
        let (options, mut commit_server_port) = (self.options().await?, None);
        if controller == Controller::Application {
            self.supervisor.end(commit_server::COMPONENT);
            if options.hydrates() {
                let repositories = &self.facts.repositories.dir;
                commit_server_port =
                    Some(commit_server::start(&self.argocd, &self.supervisor, repositories).await?);
            }
        }
        self.argocd.start_controller(&self.supervisor, controller, &options, commit_server_port)
    }

    async fn lag(&self, controller: Controller, resources: Vec<String>) -> Result<(), Error> {
        let gate = &self.gates[controller as usize];
        gate.send_replace(resources);
        if let Entry::Vacant(slot) = self.relays.lock().await.entry(controller) {
            let relay = slot.insert(Relay::start(self.port, &self.credentials, gate).await?);
            self.supervisor
                .write(&argocd::relayed_kubeconfig(controller), &self.credentials.kubeconfig(relay.port))?;
            self.restart(controller).await?;
        }
        Ok(())
    }

    async fn remote(&self) -> Result<Remote, Error> {
        let start = async || {
            let (port, _) =
                kubernetes::start_api(&self.supervisor, &self.tools, &self.credentials, REMOTE).await?;
            kubernetes::start_controllers(&self.supervisor, &self.tools, REMOTE)?;
            Relay::start(port, &self.credentials, &self.gates[Controller::Application as usize]).await
        };
        Ok(Remote {
            server: format!("https://127.0.0.1:{}", self.remote.get_or_try_init(start).await?.port),
            kubeconfig: self.supervisor.path(&format!("{REMOTE}kubeconfig")),
            config: self.credentials.cluster_config(),
        })
    }

    async fn argocd(&self, args: &[String]) -> Result<CliOutput, Error> {
        self.session().await?.run(&self.supervisor, &self.argocd, args).await
    }

    async fn argocd_command(&self) -> Result<Vec<String>, Error> {
        self.session().await?.command(&self.supervisor, &self.argocd)
    }

    async fn breakdown(&self) -> Option<Breakdown> {
        if let Some(breakdown) = self.last_breakdown.get() {
            return Some(breakdown.clone());
        }
        let controller =
            |name: &str| Controller::BOTH.into_iter().find(|controller| controller.to_string() == name);
        if let Some(ending) = self.supervisor.first_ending() {
            let crashed = controller(&ending.component).filter(|_| ending.is_crash());
            return Some(Breakdown { crashed, detail: ending.detail(), component: ending.component });
        }
        // Scenarios pause only the controllers, so any other stopped process is a breakdown.
        let component = self.supervisor.frozen().into_iter().find(|name| controller(name).is_none())?;
        Some(Breakdown { component, crashed: None, detail: "it is frozen, as by SIGSTOP".to_owned() })
    }

    async fn mark_logs(&self) -> LogMarks {
        self.supervisor.logs.marks()
    }

    async fn save_logs(&self, marks: &LogMarks, dir: &Path) -> Result<(), Error> {
        let failed = Error::io(format!("save logs in {}", dir.display()));
        let (logs, marks, dir) = (self.supervisor.logs.clone(), marks.clone(), dir.to_owned());
        let saved = tokio::task::spawn_blocking(move || logs.save(&marks, &dir)).await;
        saved.unwrap_or_else(|error| Err(error.into())).map_err(failed)
    }

    async fn stop(&self) {
        let given_up = Breakdown {
            component: "the cluster".to_owned(),
            crashed: None,
            detail: "it could not be cleared after another fixture".to_owned(),
        };
        let breakdown =
            self.breakdown().await.map_or(given_up, |breakdown| Breakdown { crashed: None, ..breakdown });
        self.last_breakdown.get_or_init(|| breakdown);
        let supervisor = self.supervisor.clone();
        // Should the runtime be shutting down, dropping the cluster does the same.
        let _ = tokio::task::spawn_blocking(move || supervisor.stop()).await;
    }
}
