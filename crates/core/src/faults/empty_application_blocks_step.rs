//! An application with nothing to sync stays Pending and blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    stalls::holds_though_synced(case)
        && case.claim() == Some(&Claim::Pending)
        && case.app.operations.is_empty()
});

pub const DUMP: InDump = Todo;

pub const SET: InSet =
    By(|set| set.by_app(|app| set.awaits(app) && app.rendered.is_some_and(<[_]>::is_empty)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_calls_it_waiting() {
        near_miss(
            FaultId::EmptyApplicationBlocksStep,
            "rollout-empty-application.2.12.3",
            claims(Claim::Pending, Claim::Waiting),
        );
    }
}
