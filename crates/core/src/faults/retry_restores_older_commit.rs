//! The retry of a failed sync applies the commit of an earlier sync.

use super::prelude::*;

/// A retry syncs the revision that a person's earlier sync had named.
pub const HISTORY: InHistory = By(|case| {
    let syncs = &case.app.operations;
    let went_back = |(index, sync): (usize, &Operation)| {
        let Some((retry, last)) = sync.retries.first().zip(sync.sync_results.last()) else { return false };
        let is_named = |old: &Operation| {
            old.origin == Origin::Scenario
                && old
                    .sync_results
                    .last()
                    .is_some_and(|result| result.revision.commits == last.revision.commits)
        };
        let is_concerned = case.is(Rule::Backwards)
            && case.evidence().end > retry.at.line
            && case.evidence().end <= last.at.line + 1
            || case.breaks(progress::STARTS) && index + 1 == syncs.len();
        is_concerned && last.commit < case.then.commit_at(sync.at) && syncs[..index].iter().any(is_named)
    };
    syncs.iter().enumerate().any(went_back)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::SyncFellShort(_) = symptom else { return None };
    let was_retried_at_a_revision = seen.app.was_retried && seen.app.last_request.sync.names_revision();
    let words = "went back to an older commit when its sync was retried, and the set does not sync it again.";
    (was_retried_at_a_revision && seen.current_sync().is_none() && !seen.app.was_selective())
        .then(|| seen.needs_a_sync(State::Stuck, words).cause(Cause::RetryAfterSyncByHand))
});

pub const SET: InSet = Never("It takes an earlier sync at a named revision, which is in no manifest.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_sync_was_not_retried() {
        near_miss(
            FaultId::RetryRestoresOlderCommit,
            "retries-after-a-manual-sync.3.4.3",
            states(|state| (state.retry_due, state.retry) = (false, None)),
        );
    }
}
