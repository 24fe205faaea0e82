//! A sync waits for ever for a hook Job that its time to live has removed.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| hangs::awaits_gone(case, |_, deletion| deletion.has_expired));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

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
