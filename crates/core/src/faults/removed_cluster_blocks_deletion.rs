//! An application with a PostDelete hook cannot be deleted once its cluster is gone.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    deletions::is_held_by(case, |name| name.starts_with(argocd::POST_DELETE_FINALIZER))
        && case.app.view.reports(Message::ClusterGone)
});

pub const DUMP: InDump = By(|seen, symptom| {
    (matches!(symptom, Symptom::Deleting)
        && seen.app.has_deletion_hook()
        && seen.view.reports(Message::ClusterGone))
    .then(|| seen.needs_its_finalizers_removed("its deletion hook is for a cluster that has been removed"))
});

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| object.is_post_delete_hook() && app.view.clusters != argocd::IN_CLUSTER)
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_cluster_is_still_known() {
        near_miss(
            FaultId::RemovedClusterBlocksDeletion,
            "clusters-removed-before-deletion.2.12.3",
            views(|view| view.conditions.clear()),
        );
    }
}
