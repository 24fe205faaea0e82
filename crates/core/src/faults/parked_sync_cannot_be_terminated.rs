//! A sync that a window has parked cannot be terminated.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(SYNC_ENDS)
        && case.app.view.state.as_ref().is_some_and(|state| state.phase == Phase::Terminating)
        && case.then.access(case.app, Initiator::Automated, case.then.now) == Access::Shut
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It takes a person who terminates a sync, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::ParkedSyncCannotBeTerminated);
    }
}
