//! What a sync that has not ended waits for.

use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, PATIENCE_SECONDS, WORK_SECONDS};
use rollcheck_argocd::{Health, Message, Phase};
use rollcheck_core::dump::{Cause, Finding, Patience, Seen, State, Symptom};
use rollcheck_core::history::{Key, OperationState, SyncResultEntry};

use super::application::alone;
use super::{
    DEEPEST, ask_faults, awaits_confirmation, deletion, global_window, health, refusal, soon, window,
};

pub fn running(seen: &Seen) -> Finding {
    let Some(sync) = seen.view.state.as_ref().filter(|sync| !sync.has_ended()) else {
        return seen.shut_window().unwrap_or_else(|| soon(seen, "is about to sync"));
    };
    let says = |message: Message| message.is_in(&sync.message);
    if sync.phase == Phase::Terminating {
        return ask_faults(seen, Symptom::Terminating(sync))
            .unwrap_or_else(|| soon(seen, "is ending its sync"));
    }
    if says(Message::BlockedByWindow) {
        let has_opened = || soon(seen, "was held by a sync window that has opened");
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
    let is_going =
        |result: &&SyncResultEntry| Message::names(&sync.message, result.key.kind(), result.key.name());
    let held_hook = |hook: &Key| ask_faults(seen, Symptom::AwaitsHookDeletion(hook));
    let finding = match sync.results.iter().find(is_awaited) {
        _ if says(Message::AwaitsDeletion) => {
            let going = Vec::from_iter(sync.results.iter().filter(is_going).map(|result| &result.key));
            let is_named = |key: &&Key| Message::names(&sync.message, key.kind(), key.name());
            let hooks = Vec::from_iter(seen.app.live_hooks.iter().filter(is_named));
            let fault = hooks.iter().copied().find_map(held_hook);
            let going = if going.is_empty() { hooks } else { going };
            let words = format!("is syncing, and Argo CD says \"{}\"", sync.message);
            fault.or_else(|| Some(deletion::held(seen, &going, &words)))
        }
        Some(hook) if says(Message::AwaitsHook) => Some(awaited_hook(seen, hook)),
        Some(resource) if says(Message::AwaitsHealth) => awaited_resource(seen, &resource.key),
        // Older releases do not say that they wait for a hook's deletion, but nothing else runs with no result.
        None if says(Message::UnderWay) && sync.results.is_empty() => {
            seen.app.live_hooks.iter().find_map(held_hook)
        }
        _ => None,
    };
    finding.unwrap_or_else(|| syncing(seen, sync))
}

fn syncing(seen: &Seen, sync: &OperationState) -> Finding {
    let quoted = if sync.message.is_empty() {
        ".".to_owned()
    } else {
        format!(": {}.", sync.message.trim_end_matches('.'))
    };
    let is_routine =
        sync.phase == Phase::Running && (sync.message.is_empty() || Message::UnderWay.is_in(&sync.message));
    let state = if is_routine { State::Moving } else { State::Unknown };
    let finding = seen
        .says(state, format!("is syncing{quoted}"))
        .since(seen.app.began.max(seen.app.ended), Patience::UnknownAfter(WORK_SECONDS));
    seen.command(finding, "If it hangs, end it, so that another can start:", "terminate-op", &[])
}

fn retrying(seen: &Seen, sync: &OperationState) -> Finding {
    let (retry, has_newer_commit) = (sync.retry.unwrap_or_default(), seen.has_newer_commit(sync));
    let failure = refusal::failed(seen, sync);
    let message = format!("{}. It is retried {}.", failure.message.trim_end_matches('.'), retry.how_long());
    // A sync by hand is refused while this one lasts.
    let end_it = format!("argocd app terminate-op {}", seen.address());
    let fix = failure.fix.map(|fix| format!("Retries keep a new sync out, so `{end_it}` comes first. {fix}"));
    let finding = Finding { message, fix, ..failure };
    if refusal::is_lasting(sync) && !has_newer_commit {
        finding
    } else if retry.is_soon_over() || has_newer_commit {
        let patience = Patience::UnknownAfter(retry.wait_seconds.saturating_add(OVERDUE_SECONDS));
        Finding { state: State::Moving, ..finding }.since(seen.app.ended, patience)
    } else {
        Finding { state: State::Waiting, ..finding }
            .since(seen.app.began, Patience::StuckAfter(PATIENCE_SECONDS))
    }
}

fn awaited_hook(seen: &Seen, hook: &SyncResultEntry) -> Finding {
    let key = &hook.key;
    let is_live =
        seen.app.live_hooks.iter().any(|live| live.name() == key.name()) || seen.marks(key).is_some();
    if is_live || !seen.has_hung() {
        return health::awaited(seen, key, &format!("waits for its hook {key} to complete"))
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
        let words = format!("waits for {key} to be healthy");
        return (seen.view.health != Health::Healthy || seen.has_hung())
            .then(|| health::awaited(seen, key, &words).cause(Cause::Unready));
    }
    match seen.child(key) {
        Some(child) if child.app.id == seen.app.id => {
            (seen.view.health != Health::Healthy || seen.idle() >= OVERDUE_SECONDS).then(|| {
                let words =
                    "Put its own Application in its last wave, or out of its source. Then end that sync:";
                let finding =
                    seen.says(State::Stuck, "manages itself, and its sync waits for its own health.");
                seen.command(finding, words, "terminate-op", &[])
            })
        }
        Some(child) if child.depth > DEEPEST => Some(seen.needs_terminating(
            "waits for a chain of children that is too long to end, or leads back to it.",
        )),
        Some(child) => {
            alone(&child).or_else(|| Some(soon(&child, "is done, and its parent is about to go on")))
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
