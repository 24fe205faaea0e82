//! The retries of a failed sync keep out the commit that repairs it.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(progress::RETRY_YIELDS)
        && case.app.pending().and_then(|sync| sync.retry).is_some_and(|retry| !retry.refreshes)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Retrying(sync) = symptom else { return None };
    let retry = sync.retry.filter(|retry| !retry.refreshes && !retry.is_soon_over())?;
    let how_long = retry.how_long();
    let words =
        format!("is kept from a newer commit by a failed sync of an older one, which is retried {how_long}.");
    (seen.has_newer_commit(sync) && seen.app.last_request.sync.names_revision())
        .then(|| seen.needs_terminating(words))
});

pub const SET: InSet = By(|set| {
    // About twice as long as the default retries take.
    const LONG_SECONDS: u64 = 600;
    set.by_app(|app| {
        let retry = app.manifest.spec.sync_policy.retry.as_ref().map(|policy| policy.after(1));
        let blocks = |retry: argocd::Retry| {
            !retry.refreshes && retry.remaining_seconds.is_none_or(|seconds| seconds > LONG_SECONDS)
        };
        set.auto_syncs(app) && retry.is_some_and(blocks)
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_retry_is_set_to_refresh() {
        near_miss(
            FaultId::RetryBlocksNewerCommit,
            "retries-blocks-the-fix.endless.3.4.3",
            states(|state| state.retry.iter_mut().for_each(|retry| retry.refreshes = true)),
        );
    }
}
