//! RespectIgnoreDifferences drops changes to a custom resource's list.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| case.breaks(APPLIES_ALL) && case.sync().is_some_and(|sync| is_applied_in_vain(case, sync)));

pub const DUMP: InDump = Never("A dump says that a resource is OutOfSync, but not in which field.");

pub const SET: InSet = By(|set| {
    let is_in_a_list =
        |path: &String| path.contains('[') || path.split('/').any(|part| part.parse::<usize>().is_ok());
    set.by_object(|app, object| {
        app.has_option("RespectIgnoreDifferences=true")
            && !argocd::is_kubernetes_group(object.head.group())
            && app.manifest.spec.ignored_fields_of(object).any(is_in_a_list)
    })
});

/// A result that the sync did not inherit reports a custom resource as applied, and the API server saw no difference.
fn is_applied_in_vain(case: &Case, sync: &Operation) -> bool {
    let Some(last) = sync.sync_results.last() else { return false };
    let is_unwritten = |key| case.whole.objects.writes_between(key, sync.rv, last.rv).is_empty();
    case.app.had_sync_option("RespectIgnoreDifferences=true", sync.rv)
        && syncs::inherited(case).is_none()
        && last.keys_with(ResultCode::Synced).any(|key| key.group().contains('.') && is_unwritten(key))
}

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_sync_does_not_respect_ignored_fields() {
        near_miss(
            FaultId::IgnoredFieldDropsListChange,
            "change-ignored-field-in-a-list.3.3.6",
            views(|view| view.sync_options.clear()),
        );
    }
}
