//! YAML that Kubernetes and Argo CD read as it was meant.

use serde_json::Value;

/// Kubernetes and Argo CD read YAML 1.1, where these words are booleans. In YAML 1.2 they are text.
pub fn old_boolean(word: &str) -> Option<bool> {
    match word {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// Writes JSON, which is YAML too, if serde_yaml would leave an [`old_boolean`] unquoted.
pub fn for_kubernetes(value: &Value) -> String {
    let yaml = serde_yaml::to_string(value).ok().filter(|_| !is_ambiguous(value));
    yaml.unwrap_or_else(|| format!("{value:#}\n"))
}

fn is_ambiguous(value: &Value) -> bool {
    let is_boolean = |text: &str| old_boolean(text).is_some();
    match value {
        Value::String(text) => is_boolean(text),
        Value::Array(items) => items.iter().any(is_ambiguous),
        Value::Object(entries) => entries.iter().any(|(key, value)| is_boolean(key) || is_ambiguous(value)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_word_that_kubernetes_would_take_for_a_boolean_is_quoted() {
        assert_eq!(super::for_kubernetes(&json!({"env": "dev"})), "env: dev\n");
        assert!(super::for_kubernetes(&json!({"country": ["no"]})).contains("\"no\""));
    }
}
