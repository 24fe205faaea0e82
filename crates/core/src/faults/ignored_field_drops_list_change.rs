//! RespectIgnoreDifferences drops changes to a custom resource's list.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| case.breaks(APPLIES_ALL) && case.sync().is_some_and(|sync| is_applied_in_vain(case, sync)));

pub const DUMP: InDump = Never("A dump says that a resource is OutOfSync, but not in which field.");

pub const SET: InSet = Todo;

/// The sync's only pass reports a custom resource as applied, and the API server saw no difference.
fn is_applied_in_vain(case: &Case, sync: &Operation) -> bool {
    let (Some(first), Some(last)) = (sync.sync_results.first(), sync.sync_results.last()) else {
        return false;
    };
    let is_unwritten = |key| case.whole.objects.writes_between(key, sync.rv, last.rv).is_empty();
    case.app.had_sync_option("RespectIgnoreDifferences=true", sync.rv)
        && (first.keys.is_empty() || sync.sync_results.len() <= 2)
        && last.keys_with(ResultCode::Synced).any(|key| key.group().contains('.') && is_unwritten(key))
}

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::IgnoredFieldDropsListChange);
    }
}
