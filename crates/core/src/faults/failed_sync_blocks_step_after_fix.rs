//! A failed sync blocks the next step although a commit has mended the application.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    stalls::holds_though_synced(case) && matches!(stalls::last_end(case), Some(End::Failed | End::Excused))
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It takes a failed sync and then a certain later commit.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::FailedSyncBlocksStepAfterFix);
    }
}
