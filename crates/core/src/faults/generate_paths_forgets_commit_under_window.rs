//! With manifest-generate-paths, a commit made under a deny window is never synced.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::access_at_narrowed_commit(case) == Some(Access::Shut));

pub const DUMP: InDump = Never("A dump does not say whether a window was shut when the commit came.");

pub const SET: InSet = By(|set| {
    set.by_app(|app| set.auto_syncs(app) && !app.view.generate_paths.is_empty() && !app.windows.is_empty())
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_no_window_was_shut() {
        near_miss(
            FaultId::GeneratePathsForgetsCommitUnderWindow,
            "windows-auto-sync-after-the-window.3.1.9",
            projects(|project| project.windows.clear()),
        );
    }
}
