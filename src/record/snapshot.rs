//! What `--snapshots` keeps of an object.

use rollcheck_argocd::KINDS;
use rollcheck_core::history::Key;
use serde_json::{Value, json};

const METADATA: [&str; 5] = ["name", "namespace", "creationTimestamp", "deletionTimestamp", "finalizers"];
const ANNOTATIONS: [&str; 2] = ["argocd.argoproj.io/", "helm.sh/"];

/// Argo CD's own objects are kept as kubectl shows them. Of any other, only what decides how it is synced and deleted is kept.
pub fn of(key: &Key, mut raw: Value) -> Value {
    let mut metadata = raw["metadata"].as_object_mut().map(std::mem::take).unwrap_or_default();
    if KINDS.iter().any(|kind| key.is_argocd(kind)) {
        metadata.remove("managedFields");
        raw["metadata"] = metadata.into();
        return raw;
    }
    let mut annotations = metadata.get("annotations").and_then(Value::as_object).cloned().unwrap_or_default();
    annotations.retain(|name, _| ANNOTATIONS.iter().any(|prefix| name.starts_with(prefix)));
    metadata.retain(|field, _| METADATA.contains(&field.as_str()));
    metadata.insert("annotations".to_owned(), annotations.into());
    json!({"apiVersion": raw["apiVersion"], "kind": key.kind(), "metadata": metadata})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_keeps_its_marks_and_loses_its_values() {
        let annotations = json!({
            "argocd.argoproj.io/sync-options": "Prune=false",
            "kubectl.kubernetes.io/last-applied-configuration": "hunter2",
        });
        let metadata = json!({"name": "a", "labels": {"a": "hunter2"}, "annotations": annotations, "finalizers": ["a/b"]});
        let raw =
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"a": "hunter2"}});
        let kept = of(&Key::new("", "Secret", "", "a"), raw).to_string();
        assert!(kept.contains("Prune=false") && kept.contains("a/b") && !kept.contains("hunter2"), "{kept}");
    }
}
