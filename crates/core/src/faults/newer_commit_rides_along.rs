//! A commit that lands during a rollout reaches a later step first.

use super::prelude::*;

/// A sync that names no revision applies a change that came after the set had let it start.
pub const HISTORY: InHistory = By(|case| match case.violation.rule {
    Rule::Order => {
        let is_late = |sync: &Operation| {
            order::takes_a_newer_change(sync) || !sync.request.pinned && case.is_overtaken()
        };
        case.is_named() && case.sync().is_some_and(is_late)
    }
    Rule::MaxUpdate => {
        order::is_called_healthy(case) && order::running(case).is_some_and(order::takes_a_newer_change)
    }
    _ => false,
});

pub const DUMP: InDump = Never(AHEAD);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::NewerCommitRidesAlong);
    }
}
