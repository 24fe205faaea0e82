//! Argo CD's names for its kinds, annotations, finalizers and controllers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name and the URL that Argo CD gives its own cluster.
pub const IN_CLUSTER: [&str; 2] = ["in-cluster", "https://kubernetes.default.svc"];
/// The name under which a rollout asks for syncs.
pub const ROLLOUT_USER: &str = "applicationset-controller";
/// The label that makes a Secret a `cluster` or a `repository`.
pub const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";
pub const GROUP: &str = "argoproj.io";
pub const CRD: &str = "CustomResourceDefinition";
/// Each kind comes before the kind that it creates or depends on.
pub const KINDS: [&str; 3] = ["ApplicationSet", "Application", "AppProject"];
pub const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
/// An application has it while it has a PostDelete hook to run.
pub const POST_DELETE_FINALIZER: &str = "post-delete-finalizer.argocd.argoproj.io";
/// A duration for Argo CD's timers, so that they never refresh an application during a run.
pub const BEYOND_ANY_RUN: &str = "240h";
/// For how many seconds the ApplicationSet controller waits before a step. Older ones ignore the variable.
pub const REFRESH_GRACE: &str = "ARGOCD_APPLICATIONSET_CONTROLLER_REFRESH_GRACE_PERIOD_SECONDS";
/// Argo CD removes these once it has reconciled the object.
pub const REFRESH: &str = "argocd.argoproj.io/refresh";
pub const HYDRATE: &str = "argocd.argoproj.io/hydrate";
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
    !group.contains('.')
        || group.strip_suffix(".k8s.io").is_some_and(|name| KUBERNETES_GROUPS.contains(&name))
}

/// One of the two Argo CD controllers that a scenario can pause or restart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Controller {
    #[serde(rename = "application-controller")]
    Application,
    #[serde(rename = "applicationset-controller")]
    ApplicationSet,
}

impl Controller {
    pub const BOTH: [Self; 2] = [Self::Application, Self::ApplicationSet];
}

impl std::fmt::Display for Controller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Application => "application-controller",
            Self::ApplicationSet => "applicationset-controller",
        })
    }
}

/// What a finalizer waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finalizer {
    /// The deletion of an application's resources, or of a set's applications.
    Resources,
    /// An application's PreDelete or PostDelete hooks, or their cleanup.
    DeletionHook,
    /// On a hook: its sync has yet to see it end.
    Hook,
    /// Kubernetes' garbage collector.
    Foreground,
    /// Another of Argo's own.
    Unknown,
    /// Neither Argo CD nor the garbage collector will remove it.
    Foreign,
}

impl Finalizer {
    pub fn of(name: &str) -> Self {
        match name.split_once('/').map_or(name, |(domain, _)| domain) {
            FINALIZER => Self::Resources,
            "pre-delete-finalizer.argocd.argoproj.io" | POST_DELETE_FINALIZER => Self::DeletionHook,
            _ if name == "argocd.argoproj.io/hook-finalizer" => Self::Hook,
            "foregroundDeletion" => Self::Foreground,
            _ if name.contains(GROUP) => Self::Unknown,
            _ => Self::Foreign,
        }
    }

    pub fn is_among(self, finalizers: &[String]) -> bool {
        finalizers.iter().any(|name| Self::of(name) == self)
    }
}
