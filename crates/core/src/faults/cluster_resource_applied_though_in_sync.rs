//! ApplyOutOfSyncOnly still applies cluster-scoped resources that are in sync.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(unasked::writes::ONLY_OUT_OF_SYNC)
        && case
            .cited()
            .any(|event| matches!(event, Event::Object(object) if object.key.namespace().is_empty()))
});

pub const DUMP: InDump = Never("A sync's result does not say which resources were in sync before.");

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| {
        app.has_option("ApplyOutOfSyncOnly=true")
            && object.is_namespaced() == Some(false)
            && app.manifest.spec.ignored_fields_of(object).next().is_some()
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_resource_has_a_namespace() {
        near_miss(
            FaultId::ClusterResourceAppliedThoughInSync,
            "change-cluster-resource-in-sync.2.12.3",
            objects(|object| {
                if object.key.namespace().is_empty() {
                    object.key = config("web")
                }
            }),
        );
    }
}
