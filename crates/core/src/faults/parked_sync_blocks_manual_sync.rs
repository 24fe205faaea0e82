//! A rollout's sync waits under a sync window and shuts out a manual sync.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    readings::has_failed_saying(case, Message::AnotherOperation)
        && case.app.pending().is_some_and(|sync| sync.origin == Origin::Rollout)
        && case.then.access(case.app, Initiator::Automated, case.then.now) == Access::Shut
});

pub const DUMP: InDump = Never("A sync that was refused leaves no trace in the Application.");

pub const SET: InSet =
    By(|set| set.by_app(|app| set.rolls_out(app) && app.windows.iter().any(|window| window.manual_sync)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_no_window_holds_the_sync() {
        near_miss(
            FaultId::ParkedSyncBlocksManualSync,
            "windows-manual-sync-during-rollout.3.4.3",
            projects(|project| project.windows.clear()),
        );
    }
}
