//! The set's status cycles for as long as a running sync leaves an application OutOfSync.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    loops::spins(case)
        && loops::is_out_of_sync(case)
        && loops::repeats(case, Some(Claim::Progressing), Some(Claim::Waiting))
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Loop(repetition @ Loop::Statuses { .. }) = symptom else { return None };
    (seen.has_older_controller() && seen.view.sync == SyncStatus::OutOfSync).then(|| repetition.finding(seen))
});

pub const SET: InSet = By(|set| set.common_from(1));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_is_synced() {
        near_miss(
            FaultId::OutOfSyncSpinsStatus,
            "rollout-idle-while-waiting.plain.3.1.9",
            views(|view| view.sync = SyncStatus::Synced),
        );
    }
}
