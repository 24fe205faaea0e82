//! The retries of a failed sync keep out the commit that repairs it.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(progress::RETRY_YIELDS)
        && case.app.pending().and_then(|sync| sync.retry).is_some_and(|retry| !retry.refreshes)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_retry_is_set_to_refresh() {
        near_miss(
            FaultId::RetryBlocksNewerCommit,
            "retries-blocks-the-fix.endless.3.4.3",
            states(|state| state.retry.iter_mut().for_each(|retry| retry.refreshes = true)),
        );
    }
}
