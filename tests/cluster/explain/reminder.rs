//! Repeats a request that Argo CD has lost, as a run's barriers do.
//!
//! The application controller writes its own older copy of an application back into its cache. A refresh or a sync that
//! was asked for just then stays unseen until the object changes again, and `argocd app sync` waits for ever.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use rollcheck_argocd::{Application, REFRESH_AGAIN};
use serde_json::Value;

use crate::unconfigured;

const EVERY: Duration = Duration::from_secs(5);

/// Touches each application that has a request, until it is dropped.
pub struct Reminder(Option<(Sender<()>, JoinHandle<()>)>);

impl Reminder {
    pub fn start(home: &Path, kubeconfig: &str) -> Self {
        let (home, kubeconfig, (stop, stopped)) = (home.to_owned(), kubeconfig.to_owned(), mpsc::channel());
        let kubectl = move |arguments: &[&str]| {
            let mut kubectl = unconfigured("kubectl", &home);
            kubectl.env("HOME", &home).args(["--kubeconfig", &kubeconfig, "--namespace=argocd"]);
            kubectl.args(arguments).output().unwrap().stdout
        };
        let thread = std::thread::spawn(move || {
            while stopped.recv_timeout(EVERY) == Err(RecvTimeoutError::Timeout) {
                let list: Value =
                    serde_json::from_slice(&kubectl(&["get", "applications", "-o=json"])).unwrap_or_default();
                let apps =
                    list["items"].as_array().into_iter().flatten().map(rollcheck_argocd::read::<Application>);
                let asked = Vec::from_iter(
                    apps.filter(|app| app.metadata.awaits_refresh() || app.operation.is_some()),
                );
                let touch = format!("{REFRESH_AGAIN}={}", jiff::Timestamp::now().as_second());
                if !asked.is_empty() {
                    let names = Vec::from_iter(asked.iter().map(|app| &*app.metadata.name));
                    kubectl(&[&["annotate", "--overwrite", "applications"], &names[..], &[&touch]].concat());
                }
            }
        });
        Self(Some((stop, thread)))
    }
}

impl Drop for Reminder {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}
