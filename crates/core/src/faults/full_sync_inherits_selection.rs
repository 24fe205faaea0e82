//! A full sync inherits the list of resources of an earlier selective sync.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| syncs::inherited(case).is_some_and(|from| from.request.partial));

pub const DUMP: InDump = Never("Once the sync has ended, its saved state is that of any selective sync.");

pub const SET: InSet = Never("It takes a person's selective sync, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_earlier_sync_was_full() {
        near_miss(
            FaultId::FullSyncInheritsSelection,
            "change-full-sync-after-selective.3.4.3",
            requests(|request| request.partial = false),
        );
    }
}
