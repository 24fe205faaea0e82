//! Argo CD's pods, as a watch last saw them.

use std::collections::HashMap;
use std::sync::Arc;

use futures::StreamExt;
use k8s_openapi::api::core::v1::{Container, ContainerStatus, Pod};
use kube::api::{ListParams, LogParams};
use kube::runtime::reflector::{self, Store};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, ResourceExt};
use rollcheck_argocd::Controller;
use tokio_util::task::AbortOnDropHandle;

use crate::backend::excerpt::last_words;
use crate::backend::objects::Place;
use crate::backend::{Breakdown, Error};

/// Dependencies come first, so that a failed one is blamed before the components that it brought down.
pub const COMPONENTS: [&str; 4] =
    ["redis", "repo-server", "application-controller", "applicationset-controller"];
/// A clean shutdown, SIGKILL and SIGTERM: none is the program's own failure.
const FROM_OUTSIDE: [i32; 3] = [0, 137, 143];
/// Enough to reach back over a dump of every goroutine.
const SEARCHED_LINES: i64 = 5_000;

/// A registry often refuses a first pull. In this time the kubelet tries four times.
const PULL_SECONDS: i64 = 120;

pub struct Pods {
    pub api: Api<Pod>,
    store: Store<Pod>,
    /// How often each pod had restarted before rollcheck began, by its uid. Those restarts are not breakdowns.
    forgiven: HashMap<String, i32>,
    _watch: AbortOnDropHandle<()>,
}

impl Pods {
    pub async fn watch(place: &Place) -> Result<Self, Error> {
        let api: Api<Pod> = Api::namespaced(place.client.clone(), &place.namespace);
        // The watcher would retry a refusal for ever.
        let listed = api.list_metadata(&ListParams::default().limit(1)).await;
        listed.map_err(Error::kubernetes(format!("list the pods in {}", place.namespace)))?;
        let (store, writer) = reflector::store();
        let events = watcher(api.clone(), watcher::Config::default()).default_backoff().reflect(writer);
        let watch = AbortOnDropHandle::new(tokio::spawn(events.for_each(async |_| ())));
        store.wait_until_ready().await.map_err(|_| Error::Stopped)?;
        Ok(Self { api, store, forgiven: HashMap::new(), _watch: watch })
    }

    pub fn all(&self) -> Vec<Arc<Pod>> {
        let mut pods = self.store.state();
        pods.retain(|pod| pod.metadata.deletion_timestamp.is_none());
        pods.sort_by_key(|pod| pod.name_any());
        pods
    }

    pub fn of(&self, component: &str) -> Vec<Arc<Pod>> {
        self.all().into_iter().filter(|pod| is_component(pod, component)).collect()
    }

    /// Fails if none is running.
    pub fn running(&self, component: &str) -> Result<Vec<Arc<Pod>>, Error> {
        let pods: Vec<_> = self.of(component).into_iter().filter(|pod| is_running(pod)).collect();
        if pods.is_empty() { Err(Error::NoPod(component.to_owned())) } else { Ok(pods) }
    }

    pub fn one(&self, component: &str) -> Result<Arc<Pod>, Error> {
        Ok(self.running(component)?.swap_remove(0))
    }

    pub fn forgive_restarts(&mut self) {
        let restarts = |pod: &Arc<Pod>| Some((pod.uid()?, status(pod)?.restart_count));
        self.forgiven = self.all().iter().filter_map(restarts).collect();
    }

    pub fn has_restarted(&self, pod: &Pod) -> bool {
        let forgiven = pod.uid().and_then(|uid| self.forgiven.get(&uid).copied()).unwrap_or(0);
        status(pod).is_some_and(|status| status.restart_count > forgiven)
    }

    pub async fn breakdown(&self) -> Option<Breakdown> {
        let mut pods =
            COMPONENTS.into_iter().flat_map(|name| self.of(name).into_iter().map(move |pod| (name, pod)));
        let (component, pod, ending, is_past) = pods.find_map(|(component, pod)| {
            // A pod that has been evicted stays listed, beside the one that replaces it.
            let status = status(&pod).filter(|_| phase(&pod) == Some("Running"))?;
            let [now, before] = [&status.state, &status.last_state].map(|state| state.clone()?.terminated);
            let is_past = now.is_none();
            let ending = now.or(before.filter(|_| self.has_restarted(&pod) || !is_running(&pod)))?;
            Some((component, pod, ending, is_past))
        })?;
        let controller = Controller::BOTH.into_iter().find(|controller| controller.to_string() == component);
        Some(Breakdown {
            component: component.to_owned(),
            crashed: controller.filter(|_| !FROM_OUTSIDE.contains(&ending.exit_code)),
            detail: format!(
                "ended (exit code {}). From its log:\n{}",
                ending.exit_code,
                self.excerpt(&pod, is_past).await
            ),
        })
    }

    /// With `previous`, of the container that ran before the present one.
    pub async fn excerpt(&self, pod: &Pod, previous: bool) -> String {
        let container = Some(container(pod).name);
        let params =
            LogParams { container, previous, tail_lines: Some(SEARCHED_LINES), ..Default::default() };
        let log = self.api.logs(&pod.name_any(), &params).await;
        log.map_or_else(|error| format!("(unreadable: {error})"), |log| last_words(&log))
    }
}

/// Upstream's manifests, the Helm chart and the operator differ only in what comes before the component's name.
pub fn is_component(pod: &Pod, component: &str) -> bool {
    pod.labels().get("app.kubernetes.io/name").is_some_and(|name| name.ends_with(&format!("-{component}")))
}

/// The pod's own program, and not a sidecar.
pub fn container(pod: &Pod) -> Container {
    let containers = pod.spec.as_ref().map_or(&[][..], |spec| &spec.containers);
    let is_main = |container: &&Container| COMPONENTS.iter().any(|name| container.name.ends_with(name));
    containers.iter().find(is_main).or(containers.first()).cloned().unwrap_or_default()
}

/// The command and the arguments of the pod's own program.
pub fn command_line(pod: &Pod) -> Vec<String> {
    let Container { command, args, .. } = container(pod);
    command.into_iter().chain(args).flatten().collect()
}

pub fn is_running(pod: &Pod) -> bool {
    status(pod).and_then(|status| status.state.as_ref()).is_some_and(|state| state.running.is_some())
}

/// What keeps a pod from being ready, if anything does. An image that cannot be had is an error.
pub fn obstacle(pod: &Pod) -> Result<Option<String>, Error> {
    let state = pod.status.clone().unwrap_or_default();
    for status in state.init_container_statuses.iter().chain(&state.container_statuses).flatten() {
        let Some(waiting) = status.state.clone().and_then(|state| state.waiting) else { continue };
        let (reason, message) = (waiting.reason.unwrap_or_default(), waiting.message.unwrap_or_default());
        let age = pod
            .creation_timestamp()
            .map_or(0, |made| jiff::Timestamp::now().as_second() - made.0.as_second());
        if reason == "InvalidImageName"
            || matches!(&*reason, "ErrImagePull" | "ImagePullBackOff") && age > PULL_SECONDS
        {
            return Err(Error::Image { image: status.image.clone(), cause: message });
        }
        return Ok(Some(format!("{}: {reason} {message}", pod.name_any()).trim_end().to_owned()));
    }
    let unmet = state.conditions.iter().flatten().find(|condition| condition.status == "False");
    let why = unmet.and_then(|condition| condition.message.as_deref()).unwrap_or("starting");
    Ok((!status(pod).is_some_and(|status| status.ready)).then(|| format!("{}: {why}", pod.name_any())))
}

fn phase(pod: &Pod) -> Option<&str> {
    pod.status.as_ref()?.phase.as_deref()
}

fn status(pod: &Pod) -> Option<&ContainerStatus> {
    let name = container(pod).name;
    pod.status.as_ref()?.container_statuses.as_ref()?.iter().find(|status| status.name == name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failed_pull_is_final_only_once_the_kubelet_has_tried_again() {
        let is_final = |age: i64| {
            let status = serde_json::json!({"name": "a", "image": "a", "imageID": "", "ready": false, "restartCount": 0, "state": {"waiting": {"reason": "ErrImagePull"}}});
            let made = jiff::Timestamp::now() - jiff::SignedDuration::from_secs(age);
            let pod = serde_json::json!({"metadata": {"creationTimestamp": made}, "status": {"containerStatuses": [status]}});
            super::obstacle(&serde_json::from_value(pod).unwrap()).is_err()
        };
        assert_eq!([5, 500].map(is_final), [false, true]);
    }
}
