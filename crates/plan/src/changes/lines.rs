//! An object's changed lines, for `--diff`.

use rollcheck_argocd::{Declared, without_login};
use serde_json::{Value, json};

const CONTEXT_LINES: usize = 2;
/// The fields of a source from which its tool may make a Secret.
const INPUTS: [(&str, &str); 7] = [
    ("helm", "values"),
    ("helm", "valuesObject"),
    ("helm", "parameters"),
    ("kustomize", "patches"),
    ("plugin", "env"),
    ("plugin", "parameters"),
    ("directory", "jsonnet"),
];
/// After this the lines are still right, and may be more than needed.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);

pub fn between(old: Option<&Declared>, new: Option<&Declared>) -> String {
    let [before, after] = [old, new].map(|object| object.map_or(&Value::Null, |object| &object.json));
    let shown = |object: &Value, other: &Value, word: &str| {
        let mut object = object.clone();
        mask(&mut object, other, word, false);
        object.sort_all_objects();
        if object.is_null() { String::new() } else { serde_yaml::to_string(&object).unwrap_or_default() }
    };
    let (before, after) = (shown(before, after, "old"), shown(after, before, "new"));
    let diff = similar::TextDiff::configure().timeout(PATIENCE).diff_lines(&before, &after);
    diff.unified_diff().context_radius(CONTEXT_LINES).to_string()
}

/// Hides what is or may become a Secret's value, and shows only which of those differ. `is_private` says that all of
/// `value` is such.
fn mask(value: &mut Value, other: &Value, word: &str, is_private: bool) {
    let (is_secret, is_source) = (value["kind"] == "Secret", value.get("repoURL").is_some());
    let hidden = |value: &Value| {
        json!(if value == other { "(hidden)".to_owned() } else { format!("(hidden, {word})") })
    };
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                let other = &other[key];
                if let Some(annotations) =
                    field.get_mut("annotations").and_then(Value::as_object_mut).filter(|_| is_secret)
                {
                    let foreign =
                        annotations.iter_mut().filter(|(name, _)| !name.starts_with("argocd.argoproj.io/"));
                    foreign.for_each(|(name, text)| mask(text, &other["annotations"][name], word, true));
                }
                for (_, name) in INPUTS.iter().filter(|(tool, _)| is_source && tool == key) {
                    field.get_mut(name).into_iter().for_each(|input| mask(input, &other[name], word, true));
                }
                let holds_values = is_secret && (key == "data" || key == "stringData")
                    || key.ends_with("/last-applied-configuration");
                mask(field, other, word, is_private || holds_values);
            }
        }
        Value::Array(items) => {
            items.iter_mut().enumerate().for_each(|(index, item)| mask(item, &other[index], word, is_private))
        }
        // It was masked as one of `INPUTS`, or as an annotation.
        Value::String(text) if text.starts_with("(hidden") => {}
        Value::String(text)
            if !is_private && !text.replace(['"', '\'', '\\', ' '], "").contains("kind:Secret") =>
        {
            *text = without_queries(&without_login(&*text));
        }
        _ if is_private || value.is_string() => *value = hidden(value),
        _ => {}
    }
}

fn without_queries(text: &str) -> String {
    let words = text.split_inclusive(|letter: char| letter.is_whitespace() || letter == '"');
    let each = words.map(|word| match word.split_once('?').filter(|(start, _)| start.contains("://")) {
        Some((start, query)) => format!(
            "{start}?…{}",
            query.trim_start_matches(|letter: char| !letter.is_whitespace() && letter != '"')
        ),
        None => word.to_owned(),
    });
    each.collect()
}
