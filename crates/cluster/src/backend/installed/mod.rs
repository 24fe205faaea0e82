//! Argo CD as pods, which is what the kind and existing backends have in common.

mod exec;
mod logs;
mod pods;
mod tunnel;

use std::path::Path;
use std::time::Duration;

use async_trait::async_trait;
use k8s_openapi::api::core::v1::Pod;
use kube::ResourceExt;
use kube::api::DeleteParams;
use rollcheck_argocd as argocd;
use rollcheck_argocd::Controller;
use semver::Version;
use tokio::sync::Mutex;

pub use self::exec::{exec, succeed};
pub use self::logs::Logs;
pub use self::pods::{Pods, command_line, container, is_component, obstacle};
use self::tunnel::Tunnel;
use super::{Breakdown, CliOutput, Cluster, Error, Facts, LogMarks, Rendered};

const POLL: Duration = Duration::from_millis(250);

/// Sends `$1` to the program that `tini` runs, and waits until its threads are all stopped, or all not.
const SIGNAL: &str = r#"
pid=$(grep -ls '^PPid:[[:space:]]*1$' /proc/[0-9]*/status | cut -d/ -f3 | sort -n | head -n 1)
[ -n "$pid" ] || { echo 'the controller is process 1, which cannot be stopped'; exit 1; }
kill -s "$1" "$pid" || exit 1
while [ "$1" = STOP ] && grep -hs '^State:' /proc/"$pid"/task/*/status | grep -qv stopped; do :; done"#;

/// What a backend provides besides Argo CD's pods: the git server, and perhaps the cluster itself.
#[async_trait]
pub trait Host: Send + Sync {
    async fn publish(&self, id: &str) -> Result<(), Error>;
    async fn stop(&self);
    /// The name of the git server's pod, if it runs as a pod.
    fn git_pod(&self) -> Option<String> {
        None
    }
}

pub struct Installed {
    facts: Facts,
    pods: Pods,
    logs: Logs,
    tunnel: Mutex<Option<Tunnel>>,
    host: Box<dyn Host>,
}

impl Installed {
    /// Restarts of containers count as breakdowns from here on.
    pub fn new(facts: Facts, mut pods: Pods, host: Box<dyn Host>) -> Self {
        pods.forgive_restarts();
        Self { facts, pods, logs: Logs::default(), tunnel: Mutex::default(), host }
    }

    async fn signal(&self, controller: Controller, signal: &str) -> Result<(), Error> {
        for pod in self.pods.running(&controller.to_string())? {
            let action = format!("send SIG{signal} to the {controller}");
            succeed(&self.pods.api, &pod, &["sh", "-c", SIGNAL, "sh", signal], b"", &action).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl Cluster for Installed {
    fn client(&self) -> kube::Client {
        self.pods.api.clone().into_client()
    }

    fn facts(&self) -> &Facts {
        &self.facts
    }

    async fn publish(&self, id: &str) -> Result<(), Error> {
        self.host.publish(id).await
    }

    async fn render(&self, request: &serde_json::Value) -> Result<Rendered, Error> {
        let (pod, mut open) = (self.pods.one("repo-server")?, self.tunnel.lock().await);
        // A cluster that is kept up may outlive the pod.
        let tunnel = match open.take().filter(|tunnel| tunnel.pod == pod.name_any()) {
            Some(tunnel) => open.insert(tunnel),
            None => open.insert(Tunnel::open(&self.pods, &pod).await?),
        };
        let server = tunnel.server.clone();
        drop(open);
        server.render(request).await
    }

    async fn pause(&self, controller: Controller) -> Result<(), Error> {
        self.signal(controller, "STOP").await
    }

    async fn resume(&self, controller: Controller) -> Result<(), Error> {
        self.signal(controller, "CONT").await
    }

    /// Replaces the pod, since the kubelet would back off before restarting a killed container.
    async fn restart(&self, controller: Controller) -> Result<(), Error> {
        let component = controller.to_string();
        // A deleted pod lives on briefly, and must not act beside its successor. A crashed one needs no pause.
        let _ = self.pause(controller).await;
        let old = self.pods.of(&component);
        for pod in &old {
            self.logs.keep(&self.pods, &component, pod).await;
            let deleted =
                self.pods.api.delete(&pod.name_any(), &DeleteParams::default().grace_period(0)).await;
            deleted.map_err(Error::kubernetes(format!("delete the pod of the {controller}")))?;
        }
        let replaced = async || {
            let running = self.pods.running(&component).map_err(|error| error.to_string())?;
            let is_new = running.iter().all(|pod| old.iter().all(|old| old.uid() != pod.uid()));
            is_new.then_some(()).ok_or_else(|| "its old pod is still there".to_owned())
        };
        until(&component, "running again", 120, replaced).await
    }

    /// `--core` needs no password, which on someone else's cluster rollcheck does not have.
    async fn argocd(&self, args: &[String]) -> Result<CliOutput, Error> {
        let prefix = ["env", "ARGOCD_OPTS=--core", "argocd"].into_iter();
        let command: Vec<&str> = prefix.chain(args.iter().map(String::as_str)).collect();
        let pod = self.pods.one(&Controller::Application.to_string())?;
        exec(&self.pods.api, &pod, &command, b"").await
    }

    async fn argocd_command(&self) -> Result<Vec<String>, Error> {
        let pod = self.pods.one(&Controller::Application.to_string())?.name_any();
        let words = ["exec", &pod, "--", "argocd", "--core"].map(str::to_owned);
        Ok(self.facts.kubectl().into_iter().chain(words).collect())
    }

    async fn breakdown(&self) -> Option<Breakdown> {
        let is_lost = |name: &String| {
            self.pods.all().iter().all(|pod| pod.name_any() != *name || !pods::is_running(pod))
        };
        let lost = self.host.git_pod().filter(is_lost).map(|name| Breakdown {
            component: "the git server".to_owned(),
            crashed: None,
            detail: format!("its pod {name} no longer runs"),
        });
        lost.or(self.pods.breakdown().await)
    }

    async fn mark_logs(&self) -> LogMarks {
        self.logs.mark()
    }

    async fn save_logs(&self, marks: &LogMarks, dir: &Path) -> Result<(), Error> {
        let saved = self.logs.save(&self.pods, marks, dir).await;
        saved.map_err(Error::io(format!("save logs in {}", dir.display())))
    }

    async fn stop(&self) {
        self.host.stop().await;
    }
}

/// Asks the controller's own program: an image's tag may say anything.
pub async fn argocd_version(pods: &Pods) -> Result<Version, Error> {
    let (pod, action) = (pods.one(&Controller::Application.to_string())?, "read Argo CD's version");
    let text = succeed(&pods.api, &pod, &["argocd", "version", "--client", "--short"], b"", action).await?;
    argocd::version(&text).ok_or_else(|| Error::Command { action: action.to_owned(), output: text })
}

/// Repeats `check` until it succeeds, or `seconds` have passed.
pub async fn until<T, F: Future<Output = Result<T, String>>>(
    component: &str,
    state: &'static str,
    seconds: u64,
    check: impl Fn() -> F,
) -> Result<T, Error> {
    let mut detail = "no answer".to_owned();
    let checks = async {
        let mut ticks = tokio::time::interval(POLL);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            ticks.tick().await;
            match check().await {
                Ok(answer) => return answer,
                Err(why) => detail = why,
            }
        }
    };
    let answer = tokio::time::timeout(Duration::from_secs(seconds), checks).await;
    answer.map_err(|_| Error::Timeout { component: component.to_owned(), state, seconds, detail })
}

impl Pods {
    /// Reads what the program was started with, which its ConfigMap may no longer say.
    pub async fn has_switch(&self, pod: &Pod, flag: &str, variable: &str) -> Result<bool, Error> {
        let value = exec(&self.api, pod, &["printenv", variable], b"").await?.text;
        Ok(is_switched_on(flag, &value, &command_line(pod)))
    }
}

/// Whether a component was started with a switch on. Its `flag` among the `words` overrides its `variable`.
fn is_switched_on(flag: &str, variable: &str, words: &[String]) -> bool {
    let given = words.iter().rev().find_map(|word| word.strip_prefix(flag));
    given
        .map_or(variable.trim(), |rest| rest.strip_prefix('=').unwrap_or("true"))
        .eq_ignore_ascii_case("true")
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("true\n", "controller", true)]
    #[case("", "controller", false)]
    #[case("false\n", "controller", false)]
    #[case("", "--enable-progressive-syncs", true)]
    #[case("true\n", "--enable-progressive-syncs=false", false)]
    fn reads_a_switch(#[case] variable: &str, #[case] word: &str, #[case] on: bool) {
        assert_eq!(super::is_switched_on("--enable-progressive-syncs", variable, &[word.to_owned()]), on);
    }
}
