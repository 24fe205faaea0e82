//! Short digests that ignore key order and empty fields, as Argo CD's own round trips do.

use serde_json::Value;
use sha2::{Digest, Sha256};

pub fn digest<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let mut hasher = Sha256::new();
    for value in values {
        feed(&mut hasher, value);
    }
    hasher.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

/// Ignores line endings and a byte order mark.
pub fn digest_of_text(text: &str) -> String {
    digest([&Value::from_iter(text.trim_start_matches('\u{feff}').lines())])
}

fn feed(hasher: &mut Sha256, value: &Value) {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().filter(|(_, value)| !is_empty(value)).collect();
            fields.sort_by_key(|(name, _)| *name);
            for (name, value) in fields {
                hasher.update(name);
                hasher.update("=");
                feed(hasher, value);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| feed(hasher, item)),
        scalar => hasher.update(scalar.to_string()),
    }
    hasher.update(";");
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_empty),
        Value::Bool(true) | Value::Number(_) => false,
    }
}
