//! A hook that lists a deletion phase among others does not run on deletion.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let mut hooks = case
        .app
        .output
        .iter()
        .flat_map(|output| output.manifests())
        .filter(|manifest| manifest.marks.is_deletion_hook());
    case.breaks(RUNS_LAST)
        && hooks.any(|manifest| !manifest.marks.phases().is_empty())
        && !deletions::versions(case, &case.then.key_of(case.app)).any(deletions::has_hook_finalizer)
});

pub const DUMP: InDump = Never("A hook that never ran leaves no trace, and a dump has no manifests.");

pub const SET: InSet = By(|set| {
    set.by_object(|_, object| {
        object.marks.is_deletion_hook()
            && object.marks.hook.as_ref().is_some_and(|phases| phases.contains(','))
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_hook_has_one_phase() {
        near_miss(
            FaultId::TwoPhaseHookSkipsDeletion,
            "deletion-hook-with-two-phases.2.12.3",
            marks(|marks| {
                if marks.is_deletion_hook() {
                    marks.hook = Some("PostDelete".into())
                }
            }),
        );
    }
}
