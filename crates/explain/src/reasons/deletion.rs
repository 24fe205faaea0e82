//! What keeps a deletion from ending.

use rollcheck_argocd::{ConditionType, Removal};
use rollcheck_core::dump::{Finding, Seen, State, Symptom};

use super::{ask_faults, awaits_confirmation, soon};

/// Parents that are each other's children must not be followed for ever.
const DEEPEST: usize = 8;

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
    soon(&seen, "is being deleted")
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
        let words = format!("is being deleted, and Argo CD reports an error, which may pass: {error}");
        return Some(seen.says(State::Unknown, words).advise("Take another dump in a minute."));
    }
    let hook = seen.app.live_hooks.first().filter(|_| seen.view.operation.is_none())?;
    ask_faults(seen, Symptom::HookOutlivesDeletion(hook))
}
