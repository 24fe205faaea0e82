//! A hook that lists a deletion phase among others does not run on deletion.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let mut hooks = case
        .app
        .output
        .iter()
        .flat_map(|output| output.manifests())
        .filter(|own| own.marks.is_deletion_hook());
    case.breaks(RUNS_LAST) && hooks.any(|own| !own.marks.phases().is_empty()) && !has_had_hook_finalizer(case)
});

pub const DUMP: InDump = Never("A hook that never ran leaves no trace, and a dump has no manifests.");

pub const SET: InSet = Todo;

/// Argo CD gives an application a finalizer once it has recognised a deletion hook.
fn has_had_hook_finalizer(case: &Case) -> bool {
    case.history.records.iter().any(|(_, record)| {
        matches!(&record.event, Event::Object(own)
            if own.key.name() == case.name() && own.finalizers.iter().any(|own| own.contains("-delete-finalizer")))
    })
}

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::TwoPhaseHookSkipsDeletion);
    }
}
