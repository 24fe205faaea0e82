//! A sync waits for ever for a resource that has been deleted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| hangs::awaits_gone(case, |key, _| key.is_argocd("Application")));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It takes a deletion in the middle of a sync, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_child_is_still_there() {
        near_miss(
            FaultId::SyncWaitsForDeletedChild,
            "app-of-apps-child-deleted-mid-sync.3.3.6",
            never_gone("Application"),
        );
    }
}
