//! Removing an application's directory skips its PostDelete hook.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| case.breaks(RUNS_LAST) && case.mentions(ConditionType::ComparisonError));

pub const DUMP: InDump = Never("A hook that never ran leaves no trace, and a dump has no manifests.");

pub const SET: InSet = By(|set| {
    let mut git = set.spec.all_generators().into_iter().flat_map(|generator| &generator.git);
    let lists_directories = git.any(|git| !git.directories.is_empty());
    set.by_object(|_, object| lists_directories && object.is_post_delete_hook())
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_source_still_renders() {
        near_miss(
            FaultId::RemovedSourceSkipsDeleteHook,
            "deletion-directory-removed.3.4.3",
            views(|view| view.conditions.clear()),
        );
    }
}
