//! A rollout syncs one change several times, and runs its hooks each time.

use super::prelude::*;

/// The set called the application Pending all through one sync, and so asked for another of the same change.
pub const HISTORY: InHistory = By(|case| {
    let is_repeat = |[first, second]: &[Operation; 2]| {
        let claims = case.past.claims(case.name(), first.last_seen().line..second.at.line);
        [first, second]
            .iter()
            .all(|sync| sync.origin == Origin::Rollout && sync.attempted() == case.app.newest())
            && claims == [&Claim::Pending]
    };
    (case.read_aspect(Aspect::HookRuns).is_some() || case.read_aspect(Aspect::Syncs).is_some())
        && !case.app.is_looping()
        && case.app.operations.array_windows().any(is_repeat)
});

pub const DUMP: InDump = Never("A dump can list two syncs of one commit, but not what led to the second.");

pub const SET: InSet = By(|set| set.by_object(|app, object| set.rolls_out(app) && object.is_sync_hook()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_had_left_pending() {
        near_miss(
            FaultId::SyncRepeatedWhilePending,
            "hooks-post-sync-once.3.4.3",
            claims(Claim::Pending, Claim::Progressing),
        );
    }
}
