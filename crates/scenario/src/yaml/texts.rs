//! Edits every text inside a JSON value.

use serde_json::Value;

pub fn each_text(value: &mut Value, edit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, edit)),
        Value::Object(entries) => entries.values_mut().for_each(|value| each_text(value, edit)),
        _ => {}
    }
}

pub fn without_logins(value: &mut Value) {
    each_text(value, &mut |text| *text = rollcheck_argocd::without_login(&*text));
}
