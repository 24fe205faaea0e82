//! YAML that Kubernetes and Argo CD read as it was meant.

use serde_json::Value;

/// Kubernetes and Argo CD read YAML 1.1, where these are booleans. serde_yaml writes 1.2, where they are text.
pub const OLD_BOOLEANS: [(&str, bool); 16] = [
    ("y", true),
    ("Y", true),
    ("yes", true),
    ("Yes", true),
    ("YES", true),
    ("on", true),
    ("On", true),
    ("ON", true),
    ("n", false),
    ("N", false),
    ("no", false),
    ("No", false),
    ("NO", false),
    ("off", false),
    ("Off", false),
    ("OFF", false),
];

/// Writes JSON, which is YAML too, if serde_yaml would leave one of [`OLD_BOOLEANS`] unquoted.
pub fn for_kubernetes(value: &Value) -> String {
    let yaml = serde_yaml::to_string(value).ok().filter(|_| !is_ambiguous(value));
    yaml.unwrap_or_else(|| format!("{value:#}\n"))
}

fn is_ambiguous(value: &Value) -> bool {
    let is_boolean = |text: &str| OLD_BOOLEANS.iter().any(|(word, _)| *word == text);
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
