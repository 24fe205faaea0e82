//! An object's changed lines, for `--diff`.

use rollcheck_argocd::Declared;
use rollcheck_scenario::yaml::without_logins;
use serde_json::{Value, json};

const CONTEXT_LINES: usize = 2;
/// After this the lines are still right, and may be more than needed.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);

pub fn between(old: Option<&Declared>, new: Option<&Declared>) -> String {
    let [before, after] = [old, new].map(|object| object.map_or(&Value::Null, |object| &object.json));
    let shown = |object: &Value, other: &Value, word: &str| {
        let mut object = object.clone();
        mask(&mut object, other, word);
        without_logins(&mut object);
        object.sort_all_objects();
        if object.is_null() { String::new() } else { serde_yaml::to_string(&object).unwrap_or_default() }
    };
    let (before, after) = (shown(before, after, "old"), shown(after, before, "new"));
    let diff = similar::TextDiff::configure().timeout(PATIENCE).diff_lines(&before, &after);
    diff.unified_diff().context_radius(CONTEXT_LINES).to_string()
}

/// Hides each Secret's values, also where another object holds the Secret, and shows only which of them differ.
fn mask(value: &mut Value, other: &Value, word: &str) {
    let hidden = |value: &Value, other: &Value| {
        json!(if value == other { "(hidden)".to_owned() } else { format!("(hidden, {word})") })
    };
    let is_secret = value["kind"] == "Secret";
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                match field.as_object_mut().filter(|_| is_secret && (key == "data" || key == "stringData")) {
                    Some(values) => {
                        values.iter_mut().for_each(|(name, value)| *value = hidden(value, &other[key][name]))
                    }
                    None if is_secret && (key == "data" || key == "stringData")
                        || key.ends_with("/last-applied-configuration") =>
                    {
                        *field = hidden(field, &other[key]);
                    }
                    None => mask(field, &other[key], word),
                }
            }
        }
        Value::Array(items) => {
            items.iter_mut().enumerate().for_each(|(index, item)| mask(item, &other[index], word))
        }
        Value::String(text) if text.contains("kind: Secret") => *value = hidden(value, other),
        _ => {}
    }
}
