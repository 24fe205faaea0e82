//! A commit that lands during a sync is applied by self-heal, without its hooks.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| case.breaks(RUNS_HOOKS) && case.sync().is_some_and(Operation::is_self_heal));

pub const DUMP: InDump = Never("A hook that never ran leaves no trace, and a dump has no manifests.");

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        object.is_sync_hook()
            && set.auto_syncs(app)
            && app.self_heals()
            && !app.view.generate_paths.is_empty()
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_sync_was_a_full_one() {
        near_miss(
            FaultId::SelfHealTakesCommitWithoutHooks,
            "hooks-commit-during-post-sync.3.4.3",
            requests(|request| request.partial = false),
        );
    }
}
