//! An application whose source cannot be rendered shows as Healthy.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.read_aspect(Aspect::Health).is_some_and(|got| got == "Healthy")
        && case.app.view.sync == SyncStatus::Unknown
        && case.mentions(ConditionType::ComparisonError)
});

pub const DUMP: InDump =
    Never("It holds nothing by itself. `explain` goes by the ComparisonError, and not by the health.");

pub const SET: InSet = Never("Any source can break, and `plan` reports a broken one as an error.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_no_comparison_has_failed() {
        near_miss(
            FaultId::BrokenSourceShowsHealthy,
            "app-of-apps-child-path-missing.3.4.3",
            views(|view| view.conditions.clear()),
        );
    }
}
