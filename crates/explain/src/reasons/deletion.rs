//! What keeps a deletion from ending.

use rollcheck_argocd::thresholds::OVERDUE_SECONDS;
use rollcheck_argocd::{ConditionType, Finalizer, Removal};
use rollcheck_core::dump::{Finding, Patience, Seen, State, Symptom};
use rollcheck_core::history::Key;
use serde_json::json;

use super::{DEEPEST, ask_faults, awaits_confirmation, health, kubectl, soon};

/// A parent waits for its children, so the obstacle may be theirs.
pub fn deletion(parent: &Seen) -> Finding {
    let mut seen = *parent;
    for _ in 0..DEEPEST {
        if let Some(finding) = obstacle(&seen) {
            return finding;
        }
        let mut children = seen.app.children.iter().filter_map(|(_, key)| seen.child(key));
        let Some(child) = children.find(|child| child.view.deleting) else { break };
        seen = child;
    }
    let (app, is_foreign) = (seen.app, |name: &String| Finalizer::of(name) == Finalizer::Foreign);
    if !app.finalizers.is_empty() && app.finalizers.iter().all(is_foreign) {
        let key = Key::new(rollcheck_argocd::GROUP, "Application", &app.id.namespace, seen.name());
        let since = seen.view.deleted_at.unwrap_or_default();
        return finalizer(&seen, "is being deleted", &key, &app.finalizers).since(since, HELD);
    }
    let left = seen.view.resources.iter().map(|resource| &resource.key).chain(&app.live_hooks);
    held(&seen, &Vec::from_iter(left), "is being deleted")
}

const HELD: Patience = Patience::StuckAfter(OVERDUE_SECONDS);

/// For an application that waits for these resources to go. `words` say so.
pub fn held(seen: &Seen, keys: &[&Key], words: &str) -> Finding {
    if let Some(object) = keys.iter().find_map(|key| seen.resources(key).holder_of(key)) {
        return finalizer(seen, words, &object.key, &object.finalizers)
            .since(object.deleted.unwrap_or_default(), HELD);
    }
    // A dump's Secrets are not read.
    let lacking = keys.iter().filter(|key| seen.resources(key).get(key).is_none() && key.kind() != "Secret");
    match Vec::from_iter(lacking.map(|key| (*key).clone())) {
        lacking if lacking.is_empty() => soon(seen, words),
        lacking => health::fetch(soon(seen, words), lacking),
    }
}

/// The patch takes off the first foreign finalizer alone, and fails if the list has changed meanwhile.
fn finalizer(seen: &Seen, words: &str, key: &Key, finalizers: &[String]) -> Finding {
    let place = finalizers.iter().position(|name| Finalizer::of(name) == Finalizer::Foreign).unwrap_or(0);
    let (name, path) =
        (finalizers.get(place).map_or("", String::as_str), format!("/metadata/finalizers/{place}"));
    let finding = seen.says(State::Waiting, format!("{words}, and {key} is held by the finalizer {name}."));
    if name == "kubernetes.io/pvc-protection" {
        return kubectl(
            seen,
            finding,
            "It goes, with its data, once no pod uses it. This lists those pods:",
            &["describe"],
            key,
            &[],
        );
    }
    let patch =
        json!([{"op": "test", "path": path, "value": name}, {"op": "remove", "path": path}]).to_string();
    let advice = "Get that finalizer's controller running. If that has gone for good, give up its cleanup:";
    kubectl(seen, finding, advice, &["patch"], key, &["--type=json", "-p", &patch])
}

fn obstacle(seen: &Seen) -> Option<Finding> {
    if let Some(fault) = ask_faults(seen, Symptom::Deleting) {
        return Some(fault);
    }
    // A resource's annotation, which the dump may lack, can override the application's `Delete=confirm`.
    // So the option counts only once the deletion stands still.
    let asks_first = seen.view.resources.iter().any(|resource| {
        let removal = || seen.options(&resource.key).on_deletion(resource.key.kind());
        resource.requires_confirmation || seen.has_hung() && removal() == Removal::AsksFirst
    });
    if asks_first && !seen.view.is_deletion_confirmed() {
        return Some(awaits_confirmation(seen, "delete a resource"));
    }
    if !seen.has_hung() {
        return None;
    }
    if let Some(error) = seen.view.condition(&ConditionType::DeletionError) {
        let state =
            if seen.context.seconds_since(seen.app.complained.max(seen.view.deleted_at?)) < OVERDUE_SECONDS {
                State::Unknown
            } else {
                State::Stuck
            };
        let finding = seen.says(state, format!("is being deleted, and Argo CD reports an error: {error}"));
        return Some(seen.command(
            finding,
            "Mend what it names. To give up, and leave its resources:",
            "delete",
            &["--cascade=false"],
        ));
    }
    let hook = seen.app.live_hooks.first().filter(|_| seen.view.operation.is_none())?;
    match seen.resources(hook).trouble_of(hook) {
        Some(_) => {
            Some(health::awaited(seen, hook, &format!("is being deleted, and waits for its hook {hook}")))
        }
        None => {
            let finding = ask_faults(seen, Symptom::HookOutlivesDeletion(hook.name()))?;
            Some(Finding { lacks: vec![hook.clone()], ..finding })
        }
    }
}
