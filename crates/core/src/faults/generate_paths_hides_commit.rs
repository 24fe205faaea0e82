//! With manifest-generate-paths, auto-sync misses commits to an undeclared repository.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::access_at_narrowed_commit(case) == Some(Access::Open));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::NotAutoSynced = symptom else { return None };
    let has_work = seen.view.out_of_sync().any(|resource| !resource.requires_pruning);
    let is_unsynced = seen.view.state.is_some() && seen.current_sync().is_none();
    // Auto-sync asks for its sync before it reports the comparison, so one that is still absent is not coming.
    let is_final = !seen.app.awaits_refresh && seen.idle() >= STALL_SECONDS;
    let words = "is OutOfSync, and by its manifest-generate-paths auto-sync sees no change. If the last commit did change \
        it, this is the fault generate-paths-hides-commit or, after a sync window, \
        generate-paths-forgets-commit-under-window. If not, it has drifted.";
    (!seen.view.generate_paths.is_empty() && has_work && is_unsynced && is_final)
        .then(|| seen.needs_a_sync(State::Unknown, words))
});

pub const SET: InSet = By(|set| {
    set.by_app(|app| set.auto_syncs(app) && !app.view.generate_paths.is_empty() && !app.has_git_secrets)
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_names_no_paths() {
        near_miss(
            FaultId::GeneratePathsHidesCommit,
            "auto-sync-generate-paths.undeclared.3.4.3",
            views(|view| view.generate_paths.clear()),
        );
    }
}
