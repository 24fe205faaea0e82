//! Reads the fields that rollcheck needs from Argo CD's objects, in any version of Argo CD.

mod application;
mod digest;
mod managers;
mod object;
mod retry;
mod set;
mod version;

pub use application::{application, sources_of, without_login};
pub use digest::digest_of_text;
pub use managers::Managers;
pub use object::{object, resource_version};
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use set::{claims, has_error, project, set, takeover_note};
pub use version::version;

pub const GROUP: &str = "argoproj.io";
pub const CRD: &str = "CustomResourceDefinition";
/// Each kind comes before the kind that it creates or depends on.
pub const KINDS: [&str; 3] = ["ApplicationSet", "Application", "AppProject"];
pub const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
/// A duration for Argo CD's timers, so that they never refresh an application during a run.
pub const BEYOND_ANY_RUN: &str = "240h";
/// For how many seconds the ApplicationSet controller waits before a step. Older ones ignore the variable.
pub const REFRESH_GRACE: &str = "ARGOCD_APPLICATIONSET_CONTROLLER_REFRESH_GRACE_PERIOD_SECONDS";
/// Argo CD removes these once it has reconciled the object.
pub const REFRESH: &str = "argocd.argoproj.io/refresh";
pub const SET_REFRESH: &str = "argocd.argoproj.io/application-set-refresh";
/// The annotation on a set that the reference controller drives. It has the set's `strategy` and `automated` as JSON.
pub const TAKEN_OVER: &str = "rollcheck.dev/rollout";
/// An annotation that makes a repeated refresh request change the object, so that the controller notices it.
pub const REFRESH_AGAIN: &str = "rollcheck.dev/refresh";

/// Kubernetes' own groups under `k8s.io`. CRDs use that domain too, such as the Gateway API's and the volume snapshots'.
const KUBERNETES_GROUPS: [&str; 18] = [
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "authentication",
    "authorization",
    "certificates",
    "coordination",
    "discovery",
    "events",
    "flowcontrol.apiserver",
    "internal.apiserver",
    "networking",
    "node",
    "rbac.authorization",
    "resource",
    "scheduling",
    "storage",
    "storagemigration",
];

/// Whether the API server serves a group with no CRD.
pub fn is_kubernetes_group(group: &str) -> bool {
    !group.contains('.') || group.strip_suffix(".k8s.io").is_some_and(|own| KUBERNETES_GROUPS.contains(&own))
}

pub(crate) fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A field that is absent, or that Argo CD itself could not read, is empty.
fn lenient<T: DeserializeOwned + Default>(value: &Value) -> T {
    T::deserialize(value).unwrap_or_default()
}
