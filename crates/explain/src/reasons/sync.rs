//! What a sync waits for, and what follows from one that has failed.

use rollcheck_argocd::{Health, Message, Phase};
use rollcheck_core::dump::{Cause, Finding, Seen, State, Symptom};
use rollcheck_core::history::{Key, OperationState, SyncResultEntry};

use super::application::{alone, unhealthy};
use super::{ask_faults, awaits_confirmation, global_window, soon, window};

pub fn running(seen: &Seen) -> Finding {
    let Some(sync) = seen.view.state.as_ref().filter(|sync| !sync.has_ended()) else {
        return seen.shut_window().unwrap_or_else(|| seen.says(State::Moving, "is about to sync."));
    };
    let says = |message: Message| message.is_in(&sync.message);
    if sync.phase == Phase::Terminating {
        return ask_faults(seen, Symptom::Terminating(sync))
            .unwrap_or_else(|| soon(seen, "is ending its sync"));
    }
    if says(Message::BlockedByWindow) {
        let has_opened = || seen.says(State::Moving, "was held by a sync window that has opened.");
        return window(seen).or_else(|| global_window(seen)).unwrap_or_else(has_opened);
    }
    if sync.retry_due {
        return ask_faults(seen, Symptom::Retrying(sync)).unwrap_or_else(|| retrying(seen, sync));
    }
    if says(Message::AwaitsConfirmation) && !seen.view.is_prune_confirmed() {
        return awaits_confirmation(seen, "prune a resource");
    }
    let is_awaited = |SyncResultEntry { key, phase, .. }: &&SyncResultEntry| {
        *phase == Phase::Running && Message::names(&sync.message, key.kind(), key.name())
    };
    let finding = match sync.results.iter().find(is_awaited) {
        Some(hook) if says(Message::AwaitsHook) => Some(awaited_hook(seen, hook)),
        Some(resource) if says(Message::AwaitsHealth) => awaited_resource(seen, &resource.key),
        _ => None,
    };
    finding.unwrap_or_else(|| seen.says(State::Moving, "is syncing."))
}

fn retrying(seen: &Seen, sync: &OperationState) -> Finding {
    let retry = sync.retry.unwrap_or_default();
    let state =
        if retry.is_soon_over() || seen.has_newer_commit(sync) { State::Moving } else { State::Waiting };
    seen.says(state, format!("has a failed sync, which is retried {}: {}", retry.how_long(), sync.message))
}

fn awaited_hook(seen: &Seen, hook: &SyncResultEntry) -> Finding {
    let key = &hook.key;
    if seen.app.live_hooks.iter().any(|name| name == key.name()) || !seen.has_hung() {
        return seen
            .says(State::Waiting, format!("waits for its hook {key} to complete."))
            .cause(Cause::RunningHook);
    }
    ask_faults(seen, Symptom::AwaitsMissingHook(hook)).unwrap_or_else(|| {
        seen.says(State::Unknown, format!("waits for its hook {key}, which is not among its live resources."))
            .advise("Take another dump in two minutes. If the hook is still missing, terminate the sync.")
    })
}

/// `None` if nothing shows that the sync is held up.
fn awaited_resource(seen: &Seen, key: &Key) -> Option<Finding> {
    if let Some(fault) = ask_faults(seen, Symptom::AwaitsHealth(key)) {
        return Some(fault);
    }
    if !key.is_argocd("Application") {
        let is_unhealthy =
            matches!(seen.view.health, Health::Progressing | Health::Suspended | Health::Degraded);
        return is_unhealthy.then(|| unhealthy(seen));
    }
    match seen.child(key) {
        Some(child) => {
            alone(&child).or_else(|| Some(seen.says(State::Moving, "is about to start its next wave.")))
        }
        // The parent has only just made it.
        None if seen.view.out_of_sync().any(|resource| resource.key.name() == key.name()) => None,
        None => Some(absent_child(seen, key)),
    }
}

pub fn absent_child(parent: &Seen, key: &Key) -> Finding {
    parent
        .says(State::Unknown, format!("has the child {}, which the dump lacks.", key.name()))
        .fetch("Add the applications of every namespace to the dump:", &["applications", "--all-namespaces"])
}

pub fn failed(seen: &Seen, sync: &OperationState) -> Finding {
    let failure = sync.results.iter().find(|result| result.has_failed());
    if sync.results.iter().any(|result| Message::NotPermitted.is_in(&result.message)) {
        let (message, project) = (failure.map_or("", |result| &result.message), &seen.view.project);
        return seen
            .says(State::Stuck, format!("is refused by its project: {message}"))
            .advise(format!("Let the project {project} admit that, and then sync the application."));
    }
    let waits = |words: String| seen.says(State::Waiting, words);
    let finding = match failure {
        Some(hook) if hook.is_failed_hook() && seen.app.is_hook(&hook.key) => {
            waits(format!("has a failed hook, {}: {}", hook.key, hook.message)).cause(Cause::FailedHook)
        }
        Some(resource) => waits(format!("has failed to sync {}: {}", resource.key, resource.message)),
        None => waits(format!("has failed to sync: {}", sync.message)),
    };
    seen.command(finding, "Push a commit that mends it, or mend the cause and sync again:", "sync", &[])
}
