//! Reads an ApplicationSet and an AppProject.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{TAKEN_OVER, lenient, list, string};
use crate::history::{Claim, Project, Set, StepSpec, Strategy, text};

pub fn set(raw: &Value) -> Set {
    let note = takeover_note(raw);
    Set {
        name: string(&raw["metadata"]["name"]),
        strategy: strategy(note.get("strategy").unwrap_or(&raw["spec"]["strategy"])),
        selector_keys: list(&raw["spec"]["generators"]).iter().flat_map(selector_keys).collect(),
        error: error(raw).map(|condition| string(&condition["message"])),
    }
}

fn selector_keys(generator: &Value) -> impl Iterator<Item = String> {
    let selector = &generator["selector"];
    let labels = selector["matchLabels"].as_object().into_iter().flat_map(|labels| labels.keys().cloned());
    labels.chain(list(&selector["matchExpressions"]).iter().map(|expression| string(&expression["key"])))
}

/// Null unless the reference controller drives the set.
pub fn takeover_note(raw: &Value) -> Value {
    serde_json::from_str(raw["metadata"]["annotations"][TAKEN_OVER].as_str().unwrap_or_default())
        .unwrap_or_default()
}

fn strategy(raw: &Value) -> Strategy {
    if raw["type"] != "RollingSync" {
        return Strategy::default();
    }
    let step = |raw: &Value| StepSpec {
        match_expressions: lenient(&raw["matchExpressions"]),
        max_update: Some(&raw["maxUpdate"]).filter(|limit| !limit.is_null()).map(text),
    };
    Strategy {
        steps: list(&raw["rollingSync"]["steps"]).iter().map(step).collect(),
        reverse_deletion: string(&raw["deletionOrder"]).eq_ignore_ascii_case("Reverse"),
    }
}

/// A barrier's own write conflict shows as `RefreshApplicationError`, and is no fault of the set.
fn error(raw: &Value) -> Option<&Value> {
    list(&raw["status"]["conditions"]).iter().find(|condition| {
        condition["type"] == "ErrorOccurred"
            && condition["status"] == "True"
            && condition["reason"] != "RefreshApplicationError"
    })
}

pub fn has_error(raw: &Value) -> bool {
    error(raw).is_some()
}

pub fn claims(raw: &Value) -> BTreeMap<String, Claim> {
    let entries = list(&raw["status"]["applicationStatus"]).iter();
    entries.map(|entry| (string(&entry["application"]), string(&entry["status"]).into())).collect()
}

pub fn project(raw: &Value) -> Project {
    let windows = list(&raw["spec"]["syncWindows"]).iter().map(lenient).collect();
    Project { name: string(&raw["metadata"]["name"]), windows }
}
