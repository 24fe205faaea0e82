//! A resource marked ignore-healthcheck still holds up the next wave.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_ignored = |key| case.then.objects.live(key).is_some_and(|object| object.marks.ignores_health);
    case.breaks(IGNORES_HEALTH) && hangs::awaited(case).any(is_ignored)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        let is_later = |other: &argocd::Declared| {
            other.marks.wave > object.marks.wave || other.is_hook_of(SyncPhase::PostSync)
        };
        object.marks.ignores_health && app.objects().iter().any(is_later)
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_awaited_resource_is_not_marked() {
        near_miss(
            FaultId::IgnoredHealthBlocksWave,
            "health-ignored-in-a-wave.3.4.3",
            marks(|marks| marks.ignores_health = false),
        );
    }
}
