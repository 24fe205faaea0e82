//! Short digests that ignore key order and empty fields, as Argo CD's own round trips do.

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::{HYDRATE, REFRESH, REFRESH_AGAIN, SET_REFRESH};

/// Annotations that controllers and barriers write, which say nothing of a sync.
const INCIDENTAL: [&str; 7] = [
    "argocd.argoproj.io/refresh-timestamp",
    "argocd.argoproj.io/hydrate-timestamp",
    REFRESH,
    SET_REFRESH,
    REFRESH_AGAIN,
    HYDRATE,
    "deployment.kubernetes.io/revision",
];
/// Argo CD keeps this field as it was written, and there `false` overrides a chart's default.
const HELM_VALUES: &str = "valuesObject";

pub fn digest<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    digest_as(values, false)
}

/// With `is_exact`, a field that is false or empty differs from one that is absent.
fn digest_as<'a>(values: impl IntoIterator<Item = &'a Value>, is_exact: bool) -> String {
    let mut hasher = Sha256::new();
    values.into_iter().for_each(|value| feed(&mut hasher, value, is_exact));
    hasher.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

/// Changes when someone writes an object's content, and when the object is recreated.
pub fn content_digest(raw: &Value, is_exact: bool) -> String {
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

/// Ignores line endings.
pub fn digest_of_text(text: &str) -> String {
    digest([&Value::from_iter(text.lines())])
}

fn feed(hasher: &mut Sha256, value: &Value, is_exact: bool) {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields
                .iter()
                .filter(|(name, value)| !is_empty(value, is_exact || *name == HELM_VALUES))
                .collect();
            fields.sort_by_key(|(name, _)| *name);
            for (name, value) in fields {
                hasher.update(name);
                hasher.update("=");
                feed(hasher, value, is_exact || name == HELM_VALUES);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| feed(hasher, item, is_exact)),
        scalar => hasher.update(scalar.to_string()),
    }
    hasher.update(";");
}

fn is_empty(value: &Value, is_exact: bool) -> bool {
    match value {
        Value::Null => true,
        Value::Object(fields) => {
            fields.iter().all(|(name, inner)| is_empty(inner, is_exact || name == HELM_VALUES))
        }
        _ => !is_exact && (*value == false || value == "" || value.as_array().is_some_and(Vec::is_empty)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::digest;

    #[test]
    fn false_is_the_same_as_absent_except_in_helm_s_values() {
        let plain = digest([&json!({"path": "web"})]);
        assert_eq!(digest([&json!({"path": "web", "directory": {"recurse": false}})]), plain);
        assert_ne!(
            digest([&json!({"path": "web", "helm": {"valuesObject": {"cache": {"on": false}}}})]),
            plain
        );
    }
}
