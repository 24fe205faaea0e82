//! Why one Kubernetes object is not healthy, by its own status.

use serde_json::Value;

use crate::history::{Key, Work, work};

/// The most telling comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ailment {
    Paused,
    ImageNotPulled,
    /// A container lacks a ConfigMap, a Secret or a key of one.
    BadConfig,
    /// A quota, a policy or a missing service account keeps a workload from making pods.
    PodsRefused,
    UnboundClaim,
    OutOfMemory,
    Crashing,
    Unschedulable,
    VolumeNotMounted,
    NoAddress,
    Failed,
    /// A pod runs and fails its readiness probe, or a custom resource says that it is not ready.
    NotReady,
    NotStarted,
    /// A custom resource whose health Argo CD assesses has nothing to go by.
    NoStatus,
    /// It is not healthy, and does not say why.
    Unfinished,
}

#[derive(Debug, Clone)]
pub struct Trouble {
    pub ailment: Ailment,
    /// Empty unless one of a pod's containers has it.
    pub container: String,
    pub message: String,
}

fn trouble(ailment: Ailment, said_by: &Value) -> Trouble {
    let message = said_by["message"].as_str().unwrap_or_default().to_owned();
    Trouble { ailment, container: String::new(), message }
}

pub(super) fn of(key: &Key, raw: &Value) -> Option<Trouble> {
    let condition = |kinds: &[&str], status: &str| {
        let mut conditions = raw["status"]["conditions"].as_array().into_iter().flatten();
        conditions.find(|condition| {
            condition["status"] == status && kinds.iter().any(|kind| condition["type"] == *kind)
        })
    };
    let bare = |ailment| trouble(ailment, &Value::Null);
    let Some(work) = work::of(key, raw) else {
        return condition(&["Ready", "Healthy", "Available", "Synced"], "False")
            .map(|said| trouble(Ailment::NotReady, said));
    };
    Some(match (key.kind(), work) {
        (_, Work::Ready) => return None,
        ("PersistentVolumeClaim", _) => bare(Ailment::UnboundClaim),
        ("Service" | "Ingress", _) => bare(Ailment::NoAddress),
        (_, Work::Suspended) => bare(Ailment::Paused),
        ("Pod", Work::Failed) => trouble(Ailment::Failed, &raw["status"]),
        ("Pod", _) if let Some(found) = of_containers(&raw["status"]) => found,
        ("Pod", _) if let Some(said) = condition(&["PodScheduled"], "False") => {
            trouble(Ailment::Unschedulable, said)
        }
        ("Pod", _) if raw["status"]["phase"] != "Running" => bare(Ailment::NotStarted),
        ("Pod", _) if condition(&["Ready"], "False").is_some() => bare(Ailment::NotReady),
        _ if let Some(said) = condition(&["ReplicaFailure"], "True") => trouble(Ailment::PodsRefused, said),
        ("Job", Work::Failed) => {
            trouble(Ailment::Failed, condition(&["Failed"], "True").unwrap_or(&Value::Null))
        }
        _ => trouble(Ailment::Unfinished, condition(&["Progressing"], "False").unwrap_or(&Value::Null)),
    })
}

fn of_containers(status: &Value) -> Option<Trouble> {
    let lists = ["initContainerStatuses", "containerStatuses"].map(|list| status[list].as_array());
    lists.into_iter().flatten().flatten().find_map(|container| {
        let waiting = &container["state"]["waiting"];
        let ailment = match waiting["reason"].as_str()? {
            "ErrImagePull" | "ImagePullBackOff" | "InvalidImageName" | "ErrImageNeverPull" => {
                Ailment::ImageNotPulled
            }
            "CreateContainerConfigError" => Ailment::BadConfig,
            _ if container["lastState"]["terminated"]["reason"] == "OOMKilled" => Ailment::OutOfMemory,
            "CrashLoopBackOff" | "RunContainerError" | "CreateContainerError" => Ailment::Crashing,
            _ => return None,
        };
        Some(Trouble { container: container["name"].as_str()?.to_owned(), ..trouble(ailment, waiting) })
    })
}
