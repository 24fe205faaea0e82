//! A rollout syncs an application that is being deleted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(unasked::NOT_WHILE_DELETED) && case.sync().is_some_and(|sync| sync.origin == Origin::Rollout)
});

pub const DUMP: InDump =
    Never("A dump can show a sync beside a deletion, but not what that sync has created again.");

pub const SET: InSet = Never("It takes a person who deletes an application behind the set's back.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_auto_sync_asked_for_the_sync() {
        near_miss(
            FaultId::DeletedApplicationSynced,
            "deletion-synced-while-deleted.3.4.3",
            requests(|request| *request = by_auto_sync()),
        );
    }
}
