//! An application with nothing to sync stays Pending and blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    stalls::holds_though_synced(case)
        && case.claim() == Some(&Claim::Pending)
        && case.app.operations.is_empty()
});

pub const DUMP: InDump = By(|seen, symptom| {
    let words = "is Synced and Healthy, and the set leaves it Pending, since it had nothing to sync.";
    (matches!(symptom, Symptom::LeftPending) && seen.view.state.is_none())
        .then(|| seen.needs_a_sync(State::Stuck, words).cause(Cause::NoResources))
});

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
