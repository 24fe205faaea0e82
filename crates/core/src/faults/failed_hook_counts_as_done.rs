//! The next step starts although a PostSync hook has failed.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| order::is_taken_for_done(case) && order::has_failed_a_hook(case));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Overtaken(overtaking) = symptom else { return None };
    seen.has_a_hook_in(&Phase::Failed)
        .then(|| overtaking.finding("has a failed hook").cause(Cause::FailedHook))
});

pub const SET: InSet =
    By(|set| set.by_object(|app, object| object.is_hook_of(SyncPhase::PostSync) && set.awaits(app)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_sync_failed_though_its_hooks_succeeded() {
        near_miss(
            FaultId::FailedHookCountsAsDone,
            "hooks-post-sync-fails.again.3.4.3",
            states(|state| state.results.iter_mut().for_each(|result| result.phase = Phase::Succeeded)),
        );
    }
}
