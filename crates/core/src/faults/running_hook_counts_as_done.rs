//! The next step starts while a Sync or PostSync hook is still running.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| order::is_taken_for_done(case) && awaits_a_hook(case));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Overtaken(overtaking) = symptom else { return None };
    let is_running = seen.has_a_hook_in(&Phase::Running) && !seen.current_sync()?.has_ended();
    (is_running && !seen.has_a_hook_in(&Phase::Failed)).then(|| overtaking.finding("is still running a hook"))
});

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        set.awaits(app) && (object.is_hook_of(SyncPhase::Sync) || object.is_hook_of(SyncPhase::PostSync))
    })
});

fn awaits_a_hook(case: &Case) -> bool {
    let is_hook = |key: &Key| case.whole.objects.writes(key).iter().any(|write| write.marks.hook.is_some());
    let has_hook = |sync: &Operation| sync.sync_results.iter().flat_map(|result| &result.keys).any(is_hook);
    !order::has_failed_a_hook(case) && order::running(case).is_some_and(has_hook)
}

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_running_sync_has_no_hook() {
        near_miss(
            FaultId::RunningHookCountsAsDone,
            "hooks-running.post-sync.3.4.3",
            marks(|marks| marks.hook = None),
        );
    }
}
