//! A sync window misses an application that names the same cluster in the other way.

use super::prelude::*;

/// Each window that covers the application has only one of the two names of its cluster.
pub const HISTORY: InHistory = By(|case| {
    let view = &case.app.view;
    let windows = Vec::from_iter(case.then.projects.windows(view, case.then.now));
    let is_missed_as = |cluster: &String| {
        let renamed = Application { clusters: vec![cluster.clone()], ..view.clone() };
        !windows.iter().any(|window| reference::window_selects(window, &renamed))
    };
    let is_a_sync = case.app.operations.iter().any(|own| own.rv < view.rv || own.end.is_none());
    case.is(Rule::Window) && is_a_sync && !windows.is_empty() && view.clusters.iter().any(is_missed_as)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::WindowMissesClusterAlias);
    }
}
