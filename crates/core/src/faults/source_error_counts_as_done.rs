//! An application whose manifests cannot be rendered lets the next step start.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.is(Rule::Order) && order::is_called_healthy(case) && case.has_condition("ComparisonError")
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("Any source can break, and `plan` reports a broken one as an error.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::SourceErrorCountsAsDone);
    }
}
