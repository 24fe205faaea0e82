//! The retries of a failed sync keep out the commit that repairs it.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(progress::RETRY_YIELDS)
        && case.app.pending().and_then(|own| own.retry).is_some_and(|own| !own.refreshes)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::RetryBlocksNewerCommit);
    }
}
