//! The identity of an object.

use serde::{Deserialize, Serialize};

/// Follows the name of an object that is on the second cluster.
pub const AT_REMOTE: &str = "@remote";

/// `group/Kind/namespace/name`. On the second cluster, the group is followed by [`AT_REMOTE`].
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    pub fn new(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        Self(format!("{group}/{kind}/{namespace}/{name}"))
    }

    /// The key of the same object on the second cluster, or on Argo CD's own.
    pub fn on(&self, is_remote: bool) -> Self {
        let cluster = if is_remote { AT_REMOTE } else { "" };
        Self::new(&format!("{}{cluster}", self.group()), self.kind(), self.namespace(), self.name())
    }

    fn part(&self, index: usize) -> &str {
        self.0.splitn(4, '/').nth(index).unwrap_or_default()
    }

    /// The group with its cluster. Each cluster serves its own kinds, and has its own watches.
    pub fn api(&self) -> &str {
        self.part(0)
    }

    pub fn group(&self) -> &str {
        self.api().trim_end_matches(AT_REMOTE)
    }

    pub fn is_remote(&self) -> bool {
        self.api().ends_with(AT_REMOTE)
    }

    pub fn kind(&self) -> &str {
        self.part(1)
    }

    pub fn namespace(&self) -> &str {
        self.part(2)
    }

    pub fn name(&self) -> &str {
        self.part(3)
    }

    pub fn without_namespace(&self) -> Self {
        Self::new(self.api(), self.kind(), "", self.name())
    }

    /// Whether the name or namespace contains the run's id.
    pub fn bears(&self, id: &str) -> bool {
        self.namespace().contains(id) || self.name().contains(id)
    }

    pub fn is_argocd(&self, kind: &str) -> bool {
        self.api() == rollcheck_argocd::GROUP && self.kind() == kind
    }

    /// Whether it is of a kind that waits for a volume or an address, and not for pods.
    pub fn is_provided(&self) -> bool {
        matches!(
            (self.group(), self.kind()),
            ("", "PersistentVolumeClaim" | "Service") | ("networking.k8s.io", "Ingress")
        )
    }

    /// Whether the run `id` watched the object from its start. Any other watch begins when an application first
    /// mentions the kind, so it may miss a short-lived object, or the first of several writes.
    pub fn is_always_watched(&self, id: &str) -> bool {
        self.namespace() == id && ALWAYS_WATCHED.contains(&(self.group(), self.kind()))
    }
}

/// Groups and kinds that are common as hooks. An Application mentions a hook only after it has been created.
pub const ALWAYS_WATCHED: [(&str, &str); 4] =
    [("", "ConfigMap"), ("", "Pod"), ("apps", "Deployment"), ("batch", "Job")];

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}{}", self.kind(), self.name(), if self.is_remote() { AT_REMOTE } else { "" })
    }
}
