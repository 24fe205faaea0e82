//! The model of Argo CD, and shorthands that go from its JSON straight to a history's views.

pub use rollcheck_argocd::*;
use serde_json::Value;

use crate::history;

pub fn application(raw: &Value) -> history::Application {
    (&read::<Application>(raw)).into()
}

pub fn set(raw: &Value) -> history::Set {
    (&read::<ApplicationSet>(raw)).into()
}

pub fn project(raw: &Value) -> history::Project {
    history::Project::new(&read(raw), &[])
}

pub fn sources_of(spec: &Value) -> &[Value] {
    match (list(&spec["sources"]), &spec["source"]) {
        ([], Value::Null) => &[],
        ([], single) => std::slice::from_ref(single),
        (several, _) => several,
    }
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
