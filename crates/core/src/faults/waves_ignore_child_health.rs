//! The waves of an app-of-apps do not wait for the children to be healthy.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(waves::BY_DEFAULT)
        && order::children(case).iter().any(|child| !order::is_synced_and_healthy(child))
});

pub const DUMP: InDump = Never("A dump has a child's state now, and not when the next wave began.");

pub const SET: InSet = By(|set| {
    (set.is_parent && set.steps.len() > 1 && set.child_health_check.is_none()).then_some(Exposure::Spec)
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_children_were_called_healthy() {
        near_miss(
            FaultId::WavesIgnoreChildHealth,
            "app-of-apps-waves-default.3.4.3",
            views(|view| (view.sync, view.health) = (SyncStatus::Synced, Health::Healthy)),
        );
    }
}
