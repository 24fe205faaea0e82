//! A sync window misses an application that names the same cluster in the other way.

use super::prelude::*;

/// Each window that covers the application has only one of the two names of its cluster.
pub const HISTORY: InHistory = By(|case| {
    let view = &case.app.view;
    let windows = Vec::from_iter(case.then.projects.windows(view, case.then.now));
    let is_missed_as = |cluster: &String| {
        let renamed = Application { clusters: vec![cluster.clone()], ..view.clone() };
        !windows.iter().any(|window| window.selects(renamed.target()))
    };
    let is_a_sync = case.app.operations.iter().any(|sync| sync.rv < view.rv || sync.end.is_none());
    case.is(Rule::Window) && is_a_sync && !windows.is_empty() && view.clusters.iter().any(is_missed_as)
});

pub const DUMP: InDump =
    Never("Only the Secret of a cluster says which name goes with which URL, and `explain` reads no Secret.");

pub const SET: InSet = By(|set| set.by_app(|app| !app.missed_windows.is_empty()));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_window_has_both_names() {
        near_miss(
            FaultId::WindowMissesClusterAlias,
            "windows-cluster-by-name.window-has-the-name.3.4.3",
            projects(|project| {
                project
                    .windows
                    .iter_mut()
                    .for_each(|window| window.clusters = IN_CLUSTER.map(String::from).into())
            }),
        );
    }
}
