//! A rollout syncs an application without end while it stays OutOfSync.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_granted = case.past.claims(case.name(), case.evidence()).contains(&&Claim::Pending);
    loops::is_synced_by_its_set(case)
        && is_granted
        && loops::is_out_of_sync(case)
        && !loops::is_reset_from_pending(case)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Loop(repetition @ Loop::Syncs { .. }) = symptom else { return None };
    (seen.has_older_controller() && seen.view.sync == SyncStatus::OutOfSync).then(|| repetition.finding(seen))
});

pub const SET: InSet = By(|set| set.by_app(|app| set.rolls_out(app) && !app.retries()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_is_synced() {
        near_miss(
            FaultId::OutOfSyncSyncedForEver,
            "rollout-never-in-sync.2.12.3",
            views(|view| view.sync = SyncStatus::Synced),
        );
    }
}
