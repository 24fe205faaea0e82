//! Saves the logs of Argo CD's pods.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use k8s_openapi::api::core::v1::Pod;
use kube::ResourceExt;
use kube::api::LogParams;

use super::pods::{COMPONENTS, Pods, container};
use crate::backend::LogMarks;

/// A busy installation logs much that is not the scenario's.
const MAX_BYTES: i64 = 32 << 20;
/// The only key in the marks, since one timestamp serves for every component.
const MARK: &str = "seconds";

#[derive(Debug, Default)]
pub struct Logs(Mutex<Departed>);

/// The logs of the pods that have been deleted since the last mark. Whoever deletes pods has the cluster alone.
#[derive(Debug, Default)]
struct Departed {
    since: u64,
    texts: BTreeMap<String, String>,
}

impl Logs {
    pub fn mark(&self) -> LogMarks {
        let since = now();
        *self.departed() = Departed { since, texts: BTreeMap::new() };
        LogMarks::from([(MARK.to_owned(), since)])
    }

    pub async fn keep(&self, pods: &Pods, component: &str, pod: &Pod) {
        let since = self.departed().since;
        let text = read(pods, pod, since).await;
        self.departed().texts.entry(component.to_owned()).or_default().push_str(&text);
    }

    pub async fn save(&self, pods: &Pods, marks: &LogMarks, dir: &Path) -> std::io::Result<()> {
        tokio::fs::create_dir_all(dir).await?;
        for component in COMPONENTS {
            let mut text = self.departed().texts.get(component).cloned().unwrap_or_default();
            for pod in pods.of(component) {
                text += &read(pods, &pod, marks.get(MARK).copied().unwrap_or(0)).await;
            }
            tokio::fs::write(dir.join(format!("{component}.log")), text).await?;
        }
        Ok(())
    }

    fn departed(&self) -> MutexGuard<'_, Departed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An unreadable log becomes a note in the text, so that it cannot fail the run.
async fn read(pods: &Pods, pod: &Pod, since: u64) -> String {
    let mut text = String::new();
    for previous in [true, false].into_iter().filter(|previous| !previous || pods.has_restarted(pod)) {
        let params = LogParams {
            container: Some(container(pod).name),
            // An age, since the node's clock need not agree with this one.
            since_seconds: (now().saturating_sub(since) + 1).try_into().ok(),
            limit_bytes: Some(MAX_BYTES),
            previous,
            ..Default::default()
        };
        let log = pods.api.logs(&pod.name_any(), &params).await;
        text +=
            &log.unwrap_or_else(|error| format!("(the log of {} is unreadable: {error})\n", pod.name_any()));
    }
    text
}

fn now() -> u64 {
    Timestamp::now().as_second().unsigned_abs()
}
