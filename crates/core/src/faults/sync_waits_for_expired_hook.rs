//! A sync waits for ever for a hook Job that its time to live has removed.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| hangs::awaits_gone(case, |_, deletion| deletion.has_expired));

pub const DUMP: InDump = Todo;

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
