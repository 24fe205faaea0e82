//! Drift is reverted without self-heal after a commit to another directory.

use super::prelude::*;

/// The last sync was of an older commit, so auto-sync takes the drift for a change that it has not tried.
pub const HISTORY: InHistory = By(|case| {
    let Some((sync, [.., before])) = case.sync_and_earlier() else { return false };
    let commits = before.sync_results.last().zip(sync.sync_results.last());
    let has_drifted = |key| {
        case.whole
            .objects
            .writes_between(key, before.rv, sync.rv)
            .last()
            .is_some_and(|write| write.author != Author::Other)
    };
    case.breaks(unasked::ONCE_FOR_A_CHANGE)
        && commits.is_some_and(|(old, new)| old.commit < new.commit)
        && sync.differing.iter().any(|(_, key)| has_drifted(key))
});

pub const DUMP: InDump = Never("A dump shows neither the drift nor what the commit changed.");

pub const SET: InSet = Never("It takes an edit in the cluster, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_both_syncs_were_of_one_commit() {
        near_miss(FaultId::UnrelatedCommitRepairsDrift, "auto-sync-drift-after-unrelated-commit.3.4.3", {
            let mut first = None;
            states(move |state| {
                if state.has_ended() {
                    state.revision = first.get_or_insert(state.revision.clone()).clone()
                }
            })
        });
    }
}
