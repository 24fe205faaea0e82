//! No damage to a real dump makes `explain` panic, or turns bad news into good.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rollcheck_explain::{Outcome, Taken};
use serde_json::{Value, json};

use crate::dumps::*;

const ROUNDS: u64 = 40;
/// Without one of these, an object truthfully says something else: that nobody has deleted it, that it wants no
/// sync, or that it is a plain application.
const MEANINGFUL: [&str; 7] = [
    "/metadata/deletionTimestamp",
    "/spec/syncPolicy",
    "/spec/strategy",
    "/metadata/ownerReferences",
    "/operation",
    "/status/operationState",
    "/status/conditions",
];

fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .filter(|(name, _)| !name.contains('/'))
            .for_each(|(name, field)| pointers(field, format!("{path}/{name}"), all)),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{path}/{index}"), all))
        }
        _ => {}
    }
    all.push(path);
}

/// Returns what was done, and whether the bad news must survive it.
fn damage(list: &mut Value, rng: &mut StdRng) -> (String, bool) {
    let has_set = items(list).iter().any(|item| item["kind"] == "ApplicationSet");
    let index = rng.random_range(0..items(list).len());
    let object = &mut items(list)[index];
    let (name, is_app) = (object["metadata"]["name"].clone(), object["kind"] == "Application");
    match rng.random_range(0..7) {
        0 => {
            // Nothing else in a dump lists a plain application, a parent or an application that is on its way out.
            let is_listed = !is_app || has_set && object["metadata"]["deletionTimestamp"].is_null();
            items(list).remove(index);
            (format!("{name} is dropped"), is_listed)
        }
        1 => {
            let error = json!({"type": if is_app { "UnknownError" } else { "ErrorOccurred" }, "status": "True", "message": "it failed"});
            let conditions = object["status"]["conditions"].as_array().into_iter().flatten().cloned();
            object["status"]["conditions"] = Value::from_iter(conditions.chain([error]));
            (format!("{name} has an error"), true)
        }
        2 => {
            *list = later(list.take(), rng.random_range(1..10_000_000));
            ("it is older".to_owned(), true)
        }
        3 => {
            let mut namesake = crate::dumps::list("done");
            let mut namesake = item(&mut namesake, "Application", "").take();
            namesake["metadata"]["name"] = name.clone();
            let place = rng.random_range(0..=items(list).len());
            items(list).insert(place, namesake);
            (format!("{name} is repeated at {place}"), true)
        }
        4 if is_app => {
            let own = json!({"group": "argoproj.io", "kind": "Application", "namespace": "argocd", "name": name, "status": "Synced"});
            let resources = object["status"]["resources"].as_array().into_iter().flatten().cloned();
            object["status"]["resources"] = Value::from_iter(resources.chain([own]));
            (format!("{name} is its own child"), true)
        }
        _ => {
            let mut all = Vec::new();
            pointers(object, String::new(), &mut all);
            let pointer = all.choose(rng).unwrap();
            *object.pointer_mut(pointer).unwrap() = Value::Null;
            let is_whole_object =
                ["", "/metadata", "/metadata/name", "/spec", "/status"].contains(&&**pointer);
            (
                format!("{name} loses {pointer}"),
                !is_whole_object && !MEANINGFUL.iter().any(|path| pointer.starts_with(path)),
            )
        }
    }
}

/// An hour on, nothing can pass for an object that is new.
#[test]
fn bad_news_stays_bad() {
    let outcome = |list: &Value| {
        let answer =
            ask_about(&[list.to_string()], question(list["argocd"].as_str(), Taken::At(taken(list)))).ok()?;
        drop((answer.to_text(UNWRAPPED), answer.to_json(), answer.to_fixture(|_| None)));
        Some(answer.outcome())
    };
    let (mut mistakes, mut tried) = (Vec::new(), 0);
    for name in names().filter(|name| unpack(&format!("{name}.json.gz")).is_some()) {
        let whole = later(list(&name), 3_600);
        let was_bad = outcome(&whole) != Some(Outcome::Fine);
        for seed in 0..ROUNDS {
            let mut damaged = whole.clone();
            let (what, must_survive) =
                damage(&mut damaged, &mut StdRng::seed_from_u64(seed + name.len() as u64 * ROUNDS));
            if outcome(&damaged) == Some(Outcome::Fine) && was_bad && must_survive {
                mistakes.push(format!("{name}: {what}"));
            }
            tried += usize::from(was_bad && must_survive);
        }
    }
    assert!(tried > 1_000 && mistakes.is_empty(), "of {tried}:\n{}", mistakes.join("\n"));
}
