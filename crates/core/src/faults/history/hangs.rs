//! A sync never ends.

use crate::faults::prelude::*;

/// The hooks and resources that its sync still waits for.
pub fn awaited<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Key> {
    case.app.view.results().iter().filter(|result| result.phase == Phase::Running).map(|result| &result.key)
}

/// Whether the sync waits for an object that has gone, and whose deletion `fits`.
pub fn awaits_gone(case: &Case, fits: impl Fn(&Key, &Write) -> bool) -> bool {
    let objects = &case.then.objects;
    let is_gone = |key: &Key| {
        objects.live(key).is_none() && objects.writes(key).last().is_some_and(|last| fits(key, last))
    };
    case.breaks(SYNC_ENDS) && awaited(case).any(is_gone)
}
