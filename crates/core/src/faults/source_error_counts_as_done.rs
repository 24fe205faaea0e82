//! An application whose manifests cannot be rendered lets the next step start.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.is(Rule::Order) && order::is_called_healthy(case) && case.mentions(ConditionType::ComparisonError)
});

pub const DUMP: InDump =
    Never("A source that cannot be rendered gives no commit, so a dump cannot show that a step is ahead.");

pub const SET: InSet = Never("Any source can break, and `plan` reports a broken one as an error.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_no_comparison_has_failed() {
        near_miss(
            FaultId::SourceErrorCountsAsDone,
            "health-source-error.2.12.3",
            views(|view| view.conditions.clear()),
        );
    }
}
