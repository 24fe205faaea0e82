//! With manifest-generate-paths, auto-sync misses commits to an undeclared repository.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::access_at_narrowed_commit(case) == Some(Access::Open));

pub const DUMP: InDump = Never("A dump does not say whether the commit touched the annotation's paths.");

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
