//! A parent keeps removing the finalizers of its child's deletion hooks.

use super::prelude::*;

/// Self-heal takes a deletion hook's finalizers off a child, and they come back.
pub const HISTORY: InHistory = By(|case| {
    let is_by_self_heal = |child: &Object| {
        let mut self_heals = case.app.operations.iter().filter(|sync| sync.is_self_heal());
        self_heals
            .any(|sync| sync.rv < child.rv && sync.sync_results.last().is_some_and(|last| child.rv < last.rv))
    };
    let is_fought_over = |key: &Key| {
        let mut versions = Vec::from_iter(deletions::versions(case, key));
        versions.dedup_by_key(|child| deletions::has_hook_finalizer(child));
        versions.array_windows().any(|[before, stripped, _restored]| {
            deletions::has_hook_finalizer(before) && is_by_self_heal(stripped)
        })
    };
    case.is(Rule::Loop) && case.app.keys.iter().filter(|key| key.is_argocd("Application")).any(is_fought_over)
});

pub const DUMP: InDump = Never(ONE_MOMENT);

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        set.is_parent && object.marks.is_deletion_hook() && !app.manifest.metadata.finalizers.is_empty()
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_finalizers_are_never_taken_off() {
        near_miss(
            FaultId::ParentRemovesChildFinalizers,
            "app-of-apps-child-with-delete-hook.3.4.3",
            objects(|object| object.finalizers.push("post-delete-finalizer.argocd.argoproj.io".into())),
        );
    }
}
