//! A rollout's sync takes over the resource list of a person's selective sync.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    // The set may write its operation again, whole, after the controller has read the first.
    let was_partial = |sync: &Operation| {
        let views = case.past.views(
            case.name(),
            sync.at.line..sync.sync_results.first().map_or(sync.at, |first| first.at).line + 1,
        );
        views
            .iter()
            .filter_map(|view| view.operation.as_ref())
            .any(|request| request.partial && request.username == sync.request.username)
    };
    syncs::culprit(case).is_some_and(|(sync, _)| sync.origin == Origin::Rollout && was_partial(sync))
});

pub const DUMP: InDump = By(|seen, symptom| {
    let words =
        "was synced only in part, since the rollout's sync took over an earlier selection of resources.";
    (matches!(symptom, Symptom::SyncFellShort(_)) && seen.app.was_selective())
        .then(|| seen.needs_a_sync(State::Stuck, words).cause(Cause::SelectiveSync))
});

pub const SET: InSet = Never("It takes a person's selective sync, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_operation_listed_no_resources() {
        near_miss(
            FaultId::RolloutInheritsSelectiveSync,
            "races-selective-sync-unseen.3.4.3",
            requests(|request| request.partial = false),
        );
    }
}
