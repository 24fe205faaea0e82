//! A child whose sync failed halfway is Healthy, so the next wave starts.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_half_applied =
        |child: &&Application| child.health == Health::Healthy && child.sync == SyncStatus::OutOfSync;
    case.breaks(waves::WITH_HEALTH_CHECK) && order::children(case).iter().any(is_half_applied)
});

pub const DUMP: InDump = Never("A dump has a child's state now, and not when the next wave began.");

pub const SET: InSet = By(|set| {
    let reads_only_health = |lua: &String| !lua.contains(".sync") && !lua.contains("operationState");
    let is_exposed = set.is_parent
        && set.steps.len() > 1
        && set.child_health_check.as_ref().is_some_and(reads_only_health);
    is_exposed.then_some(Exposure::Spec)
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_child_was_not_called_healthy() {
        near_miss(
            FaultId::HalfAppliedChildCountsAsHealthy,
            "app-of-apps-child-half-applied.3.4.3",
            views(|view| view.health = Health::Missing),
        );
    }
}
