//! An application that is still OutOfSync mid-sync loses its place under maxUpdate.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    limits::reset(case).is_some_and(|reset| {
        !reset.is_for_a_change && reset.from == &Claim::Progressing && reset.was_out_of_sync
    }) && !limits::is_reset_before_its_first_sync(case)
});

pub const DUMP: InDump = Never(LOST_PLACE);

pub const SET: InSet = By(|set| set.by_limit());

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_was_never_out_of_sync() {
        near_miss(
            FaultId::OutOfSyncFreesPlace,
            "limits-held-hook.2.12.3",
            views(|view| view.sync = SyncStatus::Synced),
        );
    }
}
