//! An application whose source cannot be rendered shows as Healthy.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.read("`health`").is_some_and(|got| got == "Healthy")
        && case.app.view.sync == SyncStatus::Unknown
        && case.has_condition("ComparisonError")
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("Any source can break, and `plan` reports a broken one as an error.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::BrokenSourceShowsHealthy);
    }
}
