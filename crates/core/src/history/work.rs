//! How far a Kubernetes workload, a volume claim or a load balancer has got.

use serde_json::Value;

use super::{Key, Work};

/// If a Deployment's progress deadline is no longer than this, the run waits for the Deployment to fail.
const SHORT_DEADLINE_SECONDS: u64 = 30;

pub fn of(key: &Key, raw: &Value) -> Option<Work> {
    let (spec, status) = (&raw["spec"], &raw["status"]);
    let shows = |field: &str, value: &str| {
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        conditions
            .any(|condition| condition[field] == value && (field != "type" || condition["status"] == "True"))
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
        ("", "PersistentVolumeClaim") => match status["phase"].as_str() {
            Some("Bound") => Work::Ready,
            Some("Lost") => Work::Failed,
            // The class may be one that nothing provides, so only a `release` binds this.
            _ if spec["storageClassName"].is_string() => Work::Suspended,
            _ => Work::Pending,
        },
        ("", "Service") if spec["type"] != "LoadBalancer" => return None,
        _ if key.is_provided() && status["loadBalancer"]["ingress"][0].is_null() => Work::Pending,
        _ if key.is_provided() => Work::Ready,
        _ => return None,
    })
}
