//! Reads any object that Argo CD may write, without keeping its content.

use serde_json::{Map, Value};

use super::digest::digest_as;
use super::{REFRESH, REFRESH_AGAIN, SET_REFRESH, lenient, list};
use crate::history::{Key, Marks, Object, Work};

/// Annotations that controllers and barriers write, which say nothing of a sync.
const INCIDENTAL: [&str; 7] = [
    "argocd.argoproj.io/refresh-timestamp",
    "argocd.argoproj.io/hydrate-timestamp",
    REFRESH,
    SET_REFRESH,
    REFRESH_AGAIN,
    "argocd.argoproj.io/hydrate",
    "deployment.kubernetes.io/revision",
];
/// If a Deployment's progress deadline is no longer than this, the run waits for the Deployment to fail.
const SHORT_DEADLINE_SECONDS: u64 = 30;

pub fn resource_version(raw: &Value) -> u64 {
    raw["metadata"]["resourceVersion"].as_str().and_then(|version| version.parse().ok()).unwrap_or(0)
}

pub fn object(key: Key, raw: &Value) -> Object {
    let metadata = &raw["metadata"];
    Object {
        rv: resource_version(raw),
        digest: content_digest(raw, key.group() != super::GROUP),
        marks: Marks::read(|name| metadata["annotations"][name].as_str()),
        deleting: metadata["deletionTimestamp"].is_string(),
        finalizers: lenient(&metadata["finalizers"]),
        work: work(&key, raw),
        manager: None,
        expires: key.kind() == "Job" && raw["spec"]["ttlSecondsAfterFinished"].is_number(),
        key,
    }
}

fn content_digest(raw: &Value, is_exact: bool) -> String {
    let without = |value: &Value, names: &[&str]| {
        let fields =
            value.as_object().into_iter().flatten().filter(|(name, _)| !names.contains(&name.as_str()));
        Value::Object(fields.map(|(name, value)| (name.clone(), value.clone())).collect::<Map<_, _>>())
    };
    let metadata = &raw["metadata"];
    let parts = [
        &metadata["uid"],
        &metadata["labels"],
        &without(&metadata["annotations"], &INCIDENTAL),
        // Not a sync's writes: the harness shortens the deadline to fail a Deployment, and a scheduler sets the node.
        &without(&raw["spec"], &["progressDeadlineSeconds", "nodeName"]),
        &without(raw, &["apiVersion", "kind", "metadata", "spec", "status", "operation"]),
    ];
    digest_as(parts, is_exact)
}

fn work(key: &Key, raw: &Value) -> Option<Work> {
    let (spec, status) = (&raw["spec"], &raw["status"]);
    let shows = |field: &str, value: &str| {
        list(&status["conditions"])
            .iter()
            .any(|own| own[field] == value && (field != "type" || own["status"] == "True"))
    };
    let is_observed = status["observedGeneration"] == raw["metadata"]["generation"];
    let count = |value: &Value| value.as_u64().unwrap_or(0);
    let strategy = &spec["updateStrategy"];
    let ready_if = |is_ready: bool| if is_observed && is_ready { Work::Ready } else { Work::Pending };
    Some(match (key.group(), key.kind()) {
        ("apps", "Deployment") if spec["paused"] == true => Work::Suspended,
        ("apps", "StatefulSet") => {
            let wanted = count(&spec["replicas"]);
            let to_update = wanted.saturating_sub(count(&strategy["rollingUpdate"]["partition"]));
            let is_updated = strategy["type"] == "OnDelete" || count(&status["updatedReplicas"]) >= to_update;
            ready_if(is_updated && count(&status["readyReplicas"]) >= wanted)
        }
        ("apps", "DaemonSet") => {
            let has_all = |field: &str| count(&status[field]) >= count(&status["desiredNumberScheduled"]);
            ready_if(
                strategy["type"] == "OnDelete"
                    || has_all("updatedNumberScheduled") && has_all("numberAvailable"),
            )
        }
        ("apps", "Deployment") => {
            let counts =
                ["replicas", "updatedReplicas", "availableReplicas"].map(|field| count(&status[field]));
            if is_observed && counts == [count(&spec["replicas"]); 3] {
                Work::Ready
            } else if is_observed && shows("reason", "ProgressDeadlineExceeded") {
                Work::Failed
            } else if count(&spec["progressDeadlineSeconds"]) <= SHORT_DEADLINE_SECONDS {
                Work::Expiring
            } else {
                Work::Pending
            }
        }
        ("batch", "Job") if shows("type", "Complete") => Work::Ready,
        ("batch", "Job") if shows("type", "Failed") => Work::Failed,
        ("batch", "Job") if spec["suspend"] == true => Work::Suspended,
        ("", "Pod") if status["phase"] == "Succeeded" => Work::Ready,
        ("", "Pod") if status["phase"] == "Failed" => Work::Failed,
        ("", "Pod") if spec["restartPolicy"] == "Always" && shows("type", "Ready") => Work::Ready,
        ("batch", "Job") | ("", "Pod") => Work::Pending,
        _ => return None,
    })
}
