//! A rollout's sync starts with the last sync's results and skips what they list.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| syncs::inherited(case).is_some_and(|from| !from.request.partial));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::SyncFellShort(sync) = symptom else { return None };
    // A sync that ends with a hook also finds no more tasks.
    let did_nothing =
        Message::NoMoreTasks.is_in(&sync.message) && seen.app.hooks.values().all(|phase| phase == "PreSync");
    let words =
        "is OutOfSync though its sync succeeded, since that took the results of the sync before for its own.";
    (did_nothing && seen.current_sync().is_some() && !seen.app.was_selective())
        .then(|| seen.needs_a_sync(State::Stuck, words).cause(Cause::DelayedSync))
});

pub const SET: InSet = By(|set| {
    let waiting = set.by_object(|app, object| {
        set.rolls_out(app)
            && (object.is_recreated_hook()
                || app.options(Some(object)).on_prune() == argocd::Removal::AsksFirst)
    });
    waiting.or_else(|| set.by_app(|app| set.rolls_out(app) && !app.windows.is_empty()))
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_sync_started_with_no_results() {
        near_miss(
            FaultId::SyncInheritsLastResult,
            "hooks-named-pre-sync.2.12.3",
            states(|state| {
                if state.phase == Phase::Running {
                    state.results.clear()
                }
            }),
        );
    }
}
