//! What an application deploys, or why that is not known.

pub use rollcheck_core::argocd::CRD;
use rollcheck_core::history::{Marks, text};
use serde_json::Value;

/// With one of these, a failure says that something outside the checkout was needed, and nothing of the source itself.
const NEEDS_MORE: [&str; 17] = [
    "dial tcp",
    "proxyconnect",
    "network is unreachable",
    "no such host",
    "unable to access",
    "helm dependency",
    "helm repo add",
    "helm pull",
    "missing in charts",
    "git fetch",
    "transport '",
    "--enable-helm",
    "external plugins",
    "unable to load plugin",
    "is not allowed",
    "loading generator plugins",
    "Get \"http",
];

#[derive(Debug, Clone)]
pub enum Contents {
    Rendered(Vec<Value>),
    /// The source itself is at fault. The message is safe to print.
    Broken(String),
    Unknown(String),
}

impl Contents {
    /// `whole` is Argo CD's own message, and `safe` what may be printed of it.
    pub fn failure(whole: &str, safe: String) -> Self {
        match NEEDS_MORE.iter().any(|words| whole.contains(words)) {
            true => Self::Unknown(format!("Argo CD cannot render it offline: {safe}")),
            false => Self::Broken(safe),
        }
    }

    pub fn objects(&self) -> &[Value] {
        if let Self::Rendered(objects) = self { objects } else { &[] }
    }
}

/// Its group and its kind.
pub fn kind_of(object: &Value) -> (&str, &str) {
    let group =
        object["apiVersion"].as_str().and_then(|api| api.rsplit_once('/')).map_or("", |(group, _)| group);
    (group, object["kind"].as_str().unwrap_or_default())
}

/// The group and the kind that a CRD defines.
pub fn defined_by(object: &Value) -> Option<(&str, &str)> {
    object["spec"]["group"]
        .as_str()
        .zip(object["spec"]["names"]["kind"].as_str())
        .filter(|_| object["kind"] == CRD)
}

/// `Kind/name`.
pub fn title(object: &Value) -> String {
    let metadata = &object["metadata"];
    format!(
        "{}/{}",
        text(&object["kind"]),
        metadata["name"].as_str().or(metadata["generateName"].as_str()).unwrap_or_default()
    )
}

pub fn marks(object: &Value) -> Marks {
    Marks::read(|name| object["metadata"]["annotations"][name].as_str())
}

pub fn is_argocd(object: &Value, kind: &str) -> bool {
    kind_of(object) == (rollcheck_core::argocd::GROUP, kind)
}
