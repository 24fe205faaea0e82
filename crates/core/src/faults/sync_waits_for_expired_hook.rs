//! A sync waits for ever for a hook Job that its time to live has removed.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| hangs::awaits_gone(case, |_, deletion| deletion.has_expired));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::AwaitsMissingHook(SyncResultEntry { key, message, .. }) = symptom else { return None };
    // A dump does not say when a hook was made, and a new one is missing from the resources for a moment.
    let is_gone = Message::PendingDeletion.is_in(message)
        || seen.context.seconds_since(seen.app.last_activity) >= OVERDUE_SECONDS;
    let words =
        format!("waits for its hook {key}, which has gone, as a Job with ttlSecondsAfterFinished does.");
    (key.kind() == "Job" && is_gone && !seen.has_failed_to_apply()).then(|| seen.needs_terminating(words))
});

pub const SET: InSet = By(|set| {
    // A Job that stays no longer than this may be gone before the sync looks at it.
    const BRIEF_SECONDS: u64 = 10;
    set.by_object(|_, job| {
        let lifetime = job.json["spec"]["ttlSecondsAfterFinished"].as_u64();
        job.is_sync_hook() && lifetime.is_some_and(|seconds| seconds <= BRIEF_SECONDS)
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_hook_has_no_time_to_live() {
        near_miss(
            FaultId::SyncWaitsForExpiredHook,
            "hooks-time-to-live.2.12.3",
            objects(|object| (object.expires, object.work) = (false, object.work.and(Some(Work::Pending)))),
        );
    }
}
