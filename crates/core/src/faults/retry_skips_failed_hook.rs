//! A retry deletes the failed hook and does not run it again.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| case.breaks(RETRIES) && case.sync().is_some_and(|sync| has_only_deleted(case, sync)));

pub const DUMP: InDump = Never("The sync's result reads the same as if the hook had failed again.");

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        object.is_recreated_hook() && app.retries() && (set.rolls_out(app) || set.auto_syncs(app))
    })
});

/// The last retry deleted the hook that had failed, and took the old failure for its own.
fn has_only_deleted(case: &Case, sync: &Operation) -> bool {
    sync.retries.last().zip(sync.sync_results.last()).is_some_and(|(retry, last)| {
        last.failed.iter().any(|key| {
            case.whole
                .objects
                .writes_between(key, retry.rv, last.rv)
                .last()
                .is_some_and(|write| write.deletes)
        })
    })
}

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_retry_did_not_delete_the_hook() {
        near_miss(FaultId::RetrySkipsFailedHook, "retries-failed-hook-deleted.3.4.3", |event| {
            never_gone("Job")(event);
            objects(|object| object.deleting = false)(event)
        });
    }
}
