//! Argo CD's messages quote Helm's command line, values and repository URLs. None of that may be printed.

use serde_json::Value;

use crate::argocd::sources_of;
use crate::history::text;

const MOST_CHARS: usize = 300;
/// A shorter value is in a message by chance.
const SHORTEST: usize = 4;

/// Each value that an Application's spec gives to Helm, and each line of its `values`, the longest first.
pub fn helm_values(spec: &Value) -> Vec<String> {
    let mut values = Vec::new();
    for helm in sources_of(spec).iter().map(|source| &source["helm"]) {
        let parameters = helm["parameters"].as_array().into_iter().flatten().map(|own| &own["value"]);
        parameters
            .chain([&helm["valuesObject"], &helm["values"]])
            .for_each(|value| leaves(value, &mut values));
    }
    values.retain(|own| own.len() >= SHORTEST);
    values.sort_by_key(|own| std::cmp::Reverse(own.len()));
    values
}

fn leaves(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| leaves(item, found)),
        Value::Object(entries) => entries.values().for_each(|item| leaves(item, found)),
        Value::Null | Value::Bool(_) => {}
        scalar => {
            for line in text(scalar).lines() {
                // The line may be YAML itself.
                let parts = line
                    .split([',', '{', '}', '[', ']'])
                    .map(|part| part.split_once(": ").map_or(part, |(_, value)| value));
                let parts =
                    parts.flat_map(|part| [part, part.split(" #").next().unwrap_or_default()]).chain([line]);
                found.extend(
                    parts.map(|part| {
                        part.trim().trim_start_matches("- ").trim_matches(['"', '\'']).to_owned()
                    }),
                );
            }
        }
    }
}

/// A message on one line, cut to a readable length.
pub fn clean(message: &str, values: &[String]) -> String {
    let mut message = message.rsplit("desc = ").next().unwrap_or_default().to_owned();
    if let Some(start) = message.find("helm template") {
        let end = message.rfind("` failed").filter(|end| *end > start).unwrap_or(message.len());
        // Helm's own error follows the command line, which ends with a backtick.
        let is_quoted = message[..start].ends_with('`');
        message.replace_range(
            start..end,
            if is_quoted || end == message.len() { "helm template" } else { "`helm template" },
        );
    }
    let message = values.iter().fold(message, |message, value| message.replace(value, "[redacted]"));
    let words = Vec::from_iter(message.split_whitespace().map(without_login)).join(" ");
    let more = if words.chars().nth(MOST_CHARS).is_some() { "…" } else { "" };
    format!("{words:.MOST_CHARS$}{more}")
}

/// Also drops a query, which may hold a token.
fn without_login(word: &str) -> String {
    let Some((scheme, rest)) = word.split_once("://") else { return word.to_owned() };
    let rest = rest.rsplit_once('@').map_or(rest, |(_, host)| host);
    format!("{scheme}://{}", rest.split('?').next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_and_logins_are_taken_out() {
        let helm = serde_json::json!({"parameters": [{"value": "abc"}], "values": "db: {password: 'hunter2'} # ours", "valuesObject": {"a": [123456]}});
        let values = super::helm_values(&serde_json::json!({"source": {"helm": helm}}));
        let message = "rpc error: desc = `helm template . --set a=abc` failed: hunter2 is not 123456 at https://me:p@ss@host/x?token=1";
        assert_eq!(
            super::clean(message, &values),
            "`helm template` failed: [redacted] is not [redacted] at https://host/x"
        );
    }
}
