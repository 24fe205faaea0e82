//! A PostSync hook starts on the health that a workload had before the sync.

use super::prelude::*;

/// A workload that had been ready was updated, and the application stayed Healthy until the next task was applied.
pub const HISTORY: InHistory = By(|case| {
    let Some((line, workload)) = case.cited_writes().min_by_key(|(_, object)| object.rv) else {
        return false;
    };
    let was_ready = case
        .whole
        .objects
        .life(&workload.key)
        .and_then(|life| life.ready_from(0))
        .is_some_and(|rv| rv < workload.rv);
    (case.breaks(IN_PHASES) || case.breaks(IN_WAVES))
        && workload.marks.hook.is_none()
        && workload.work == Some(Work::Pending)
        && was_ready
        && case.past.view_at(case.name(), line).is_some_and(|view| view.health == Health::Healthy)
});

pub const DUMP: InDump = Never("A dump does not say how ready a workload was when the hook began.");

pub const SET: InSet = Never("It takes a lag of the controller's cache, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_argo_cd_knew_that_the_workload_was_progressing() {
        near_miss(
            FaultId::HookRunsOnStaleHealth,
            "races-hook-on-stale-health.3.4.3",
            views(|view| view.health = Health::Progressing),
        );
    }
}
