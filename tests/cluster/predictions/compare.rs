//! Holds a plan to what Argo CD then did.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::outcome::Outcome;

/// How often each thing was compared, or could not be.
pub type Counts = BTreeMap<&'static str, usize>;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}

fn name(change: &Value) -> &str {
    change["application"].as_str().unwrap()
}

/// Returns each disagreement.
pub fn compare(plan: &Value, outcome: &Outcome, counts: &mut Counts) -> Vec<String> {
    let (mut mistakes, changes) = (Vec::new(), Vec::from_iter(items(&plan["changes"])));
    let mut count = |what, more| *counts.entry(what).or_default() += more;
    count("applications written to", outcome.written.len());
    for app in outcome.written.iter().filter(|app| !changes.iter().any(|change| name(change) == *app)) {
        mistakes.push(format!("{app} is written to, and called unchanged"));
    }

    // A step can wait for an earlier one, and a set does not sync for every change.
    let steps =
        items(&plan["sets"]).filter(|set| set["name"] != "shop-root").flat_map(|set| items(&set["steps"]));
    let rolled_out = BTreeSet::from_iter(steps.flat_map(|step| texts(&step["applications"])));
    let is_held = |app: &str| rolled_out.contains(app) && !outcome.synced.contains(app);
    let blamed = |code: &str| {
        let messages = items(&plan["findings"]).filter(|finding| finding["code"] == code);
        let words = messages.flat_map(|finding| finding["message"].as_str().unwrap().split([' ', ',', ':']));
        BTreeSet::from_iter(words.filter(|word| word.starts_with("shop-g")))
    };
    let (by_server, by_project) = (blamed("apply-refused"), blamed("project-refuses"));
    for (code, named, refused) in [
        ("apply-refused", &by_server, &outcome.refused_by_server),
        ("project-refuses", &by_project, &outcome.refused_by_project),
    ] {
        count(code, refused.len());
        mistakes.extend(
            refused.iter().filter(|app| !named.contains(&***app)).map(|app| format!("{app} lacks {code}")),
        );
        for app in named.iter().filter(|app| !refused.contains(**app)) {
            // A project refuses a kind only when there is a sync, and does so before the server is asked.
            let is_idle = code == "project-refuses"
                && !outcome.synced.contains(*app)
                && !changes.iter().any(|change| name(change) == *app);
            match is_held(app) || is_idle || outcome.refused_by_project.contains(*app) {
                true => count("refusals that no sync came to", 1),
                false => mistakes.push(format!("{app} has {code}, and is not refused")),
            }
        }
    }

    let added = BTreeSet::from_iter(
        changes.iter().flat_map(|change| texts(&change["added"]).map(|title| (title, name(change)))),
    );
    let mut named = BTreeSet::new();
    for change in &changes {
        let app = name(change);
        let itself = (change["fate"] == "deleted").then(|| format!("Application/{app}"));
        let objects = texts(&change["pruned"]).chain(texts(&change["recreated"])).map(str::to_owned);
        let is_refused = outcome.refused_by_server.contains(app) || outcome.refused_by_project.contains(app);
        let is_a_race = items(&plan["findings"])
            .any(|finding| finding["message"].as_str().unwrap().contains(&format!("{app} may be deleted")));
        for title in objects.chain(itself) {
            // Of two applications, whichever syncs first decides.
            let is_taken_over = added.iter().any(|(other, by)| *other == title && *by != app);
            match outcome.deleted.contains(&title) {
                true => count("deletions", 1),
                false if is_refused || is_held(app) || is_taken_over => {
                    count("deletions that no sync came to", 1)
                }
                false if is_a_race => count("deletions that were said to be a race, and did not come", 1),
                false => mistakes.push(format!("{title} of {app} is named, and not deleted")),
            }
            named.insert(title);
        }
        count("objects kept", texts(&change["kept"]).count());
    }
    for title in outcome.deleted.difference(&named) {
        match outcome.remade.contains(title) {
            true => count("new objects that a repeated sync made anew", 1),
            false => mistakes.push(format!("{title} is deleted, and not named")),
        }
    }
    mistakes
}
