//! A failed sync blocks the next step although a commit has mended the application.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    stalls::holds_though_synced(case) && matches!(stalls::last_end(case), Some(End::Failed | End::Excused))
});

pub const DUMP: InDump = By(|seen, symptom| {
    let words = "is Synced and Healthy, and the set leaves it Pending, since its last sync failed.";
    (matches!(symptom, Symptom::LeftPending) && seen.view.state.as_ref()?.phase != Phase::Succeeded)
        .then(|| seen.needs_a_sync(State::Stuck, words).cause(Cause::FailureRemoved))
});

pub const SET: InSet = Never("It takes a failed sync and then a certain later commit.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_last_sync_succeeded() {
        near_miss(
            FaultId::FailedSyncBlocksStepAfterFix,
            "health-missing-crd-resource-removed.2.12.3",
            states(|state| {
                if state.has_ended() {
                    state.phase = Phase::Succeeded
                }
            }),
        );
    }
}
