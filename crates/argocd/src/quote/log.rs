//! Quotes a line of a component's log field by field, so that it keeps its form and its time.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::prose;

/// Argo CD 3 logs JSON, and Argo CD 2 logs `key="text"`.
pub fn is_line(line: &str) -> bool {
    line.starts_with("time=\"") || line.starts_with("{\"") && line.contains(r#""level":""#)
}

pub fn line(line: &str) -> Option<String> {
    static FIELD: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"([[:word:].-]+=)("(?:[^"\\]|\\.)*"|[^ ]*)|[^ ]+"#).ok());
    let field = FIELD.as_ref().filter(|_| is_line(line))?;
    if line.starts_with('{') {
        let mut fields = serde_json::from_str(line).ok()?;
        each_field(&mut fields);
        return Some(fields.to_string());
    }
    let quoted = field.replace_all(line, |found: &Captures| match found.get(1).zip(found.get(2)) {
        Some((key, value)) => {
            let text = serde_json::from_str::<String>(value.as_str());
            key.as_str().to_owned()
                + &text.map_or_else(|_| prose(value.as_str()), |text| Value::from(prose(&text)).to_string())
        }
        None => prose(&found[0]),
    });
    Some(quoted.into_owned())
}

fn each_field(value: &mut Value) {
    match value {
        Value::String(text) => *text = prose(text),
        Value::Array(items) => items.iter_mut().for_each(each_field),
        Value::Object(fields) => fields.values_mut().for_each(each_field),
        _ => {}
    }
}
