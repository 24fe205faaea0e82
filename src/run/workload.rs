//! Plays the kubelet for pods that name `schedulerName: rollcheck`, as the scenario decides.

use std::pin::pin;

use futures::{StreamExt, stream};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::Pod;
use kube::api::{Patch, PatchParams};
use kube::runtime::{WatchStreamExt, reflector, watcher};
use kube::{Api, Client, ResourceExt};
use rollcheck_core::history::{Fate, covers};
use serde_json::{Value, json};
use tokio::sync::watch;

const SCHEDULER: &str = "rollcheck";

/// The scenario's decisions, oldest first.
pub type Fates = Vec<(String, Fate)>;

/// Runs until it is dropped, or until the cluster refuses a write. With no kubelet it takes every pod, since any other
/// would stay Pending for ever.
pub async fn drive(
    client: Client,
    namespace: &str,
    has_kubelet: bool,
    mut fates: watch::Receiver<Fates>,
) -> kube::Error {
    let pods: Api<Pod> = Api::namespaced(client.clone(), namespace);
    let deployments: Api<Deployment> = Api::namespaced(client, namespace);
    let (known_pods, pod_writer) = reflector::store();
    let (known_deployments, deployment_writer) = reflector::store();
    let config = watcher::Config::default();
    let mut changes = pin!(
        stream::select(
            watcher(pods.clone(), config.clone()).default_backoff().reflect(pod_writer).map(drop),
            watcher(deployments.clone(), config).default_backoff().reflect(deployment_writer).map(drop),
        )
        .ready_chunks(256)
    );

    let mut shortened = Vec::new();
    loop {
        tokio::select! {
            _ = changes.next() => {}
            Ok(()) = fates.changed() => {}
        }
        let decided = fates.borrow_and_update().clone();
        let fate = |name: &str| {
            decided
                .iter()
                .rev()
                .find(|(target, _)| covers(target, name))
                .map_or(Fate::Release, |(_, fate)| *fate)
        };
        let params = PatchParams::default();
        for deployment in known_deployments.state() {
            let (name, uid) = (deployment.name_any(), deployment.uid());
            let should_fail = fate(&name) == Fate::Fail;
            if should_fail == shortened.contains(&uid) {
                continue;
            }
            let patch = Patch::Merge(json!({"spec": {"progressDeadlineSeconds": should_fail.then_some(1)}}));
            if let Some(refusal) = refusal(deployments.patch(&name, &params, &patch).await) {
                return refusal;
            }
            if should_fail { shortened.push(uid) } else { shortened.retain(|other| *other != uid) }
        }
        let is_ours = |pod: &Pod| {
            !has_kubelet
                || pod.spec.as_ref().is_some_and(|spec| spec.scheduler_name.as_deref() == Some(SCHEDULER))
        };
        for pod in known_pods.state().into_iter().filter(|pod| is_ours(pod)) {
            let Some(status) = next_status(&pod, fate(&pod.name_any())) else { continue };
            // The resource version keeps a late write off a pod that has changed, or off a new pod with the same name.
            let patch = Patch::Merge(
                json!({"metadata": {"resourceVersion": pod.resource_version()}, "status": status}),
            );
            if let Some(refusal) = refusal(pods.patch_status(&pod.name_any(), &params, &patch).await) {
                return refusal;
            }
        }
    }
}

/// An object that has gone or changed will be seen again by the watch.
fn refusal<T>(result: kube::Result<T>) -> Option<kube::Error> {
    result
        .err()
        .filter(|error| !matches!(error, kube::Error::Api(status) if matches!(status.code, 404 | 409)))
}

fn next_status(pod: &Pod, fate: Fate) -> Option<Value> {
    let spec = pod.spec.as_ref()?;
    let phase = pod.status.as_ref().and_then(|status| status.phase.as_deref());
    if pod.metadata.deletion_timestamp.is_some() || phase != Some("Pending") {
        return None;
    }
    let runs_for_ever = spec.restart_policy.as_deref() == Some("Always");
    match (fate, runs_for_ever) {
        (Fate::Hold, _) | (Fate::Fail, true) => None,
        (Fate::Fail, false) => Some(json!({"phase": "Failed", "message": "the scenario failed this pod"})),
        (Fate::Release, false) => Some(json!({"phase": "Succeeded"})),
        (Fate::Release, true) => Some(json!({
            "phase": "Running",
            "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": jiff::Timestamp::now()}],
        })),
    }
}
