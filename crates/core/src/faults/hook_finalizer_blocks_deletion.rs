//! A failed sync leaves its finalizer on a hook, which blocks the application's deletion.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_held = |hook: &Object| hook.deleting && Finalizer::Hook.is_among(&hook.finalizers);
    let mut objects = case.app.keys.iter().filter_map(|key| case.then.objects.live(key));
    case.breaks(DELETION_ENDS) && case.app.pending().is_none() && objects.any(is_held)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::HookOutlivesDeletion(hook) = symptom else { return None };
    // A sync takes its finalizer off a hook when it sees that end, and this one failed before it did.
    let left =
        seen.view.results().iter().find(|result| result.key.name() == hook && result.phase == Phase::Running);
    let Some(SyncResultEntry { key, .. }) = left.filter(|_| seen.has_failed_to_apply()) else {
        let words =
            format!("is being deleted, and its hook {hook} is still there, running or held by a finalizer.");
        return Some(seen.says(State::Unknown, words).advise(
            "Look at that hook's status and finalizers. If it has `argocd.argoproj.io/hook-finalizer`, \
             this is the fault hook-finalizer-blocks-deletion.",
        ));
    };
    let why = format!("a sync that failed has left its finalizer on the hook {key}");
    let namespace = format!("--namespace={}", key.namespace());
    Some(seen.cannot_be_deleted(&why).run(
        "Take it off, on the cluster that the hook is on:",
        &["kubectl", "patch", key.kind(), hook, &namespace, "--type=merge", "-p", NO_FINALIZERS],
    ))
});

pub const SET: InSet = By(|set| set.by_object(|app, object| app.is_hook_among_resources(object)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_another_finalizer_holds_the_hook() {
        near_miss(
            FaultId::HookFinalizerBlocksDeletion,
            "hooks-finalizer-left-behind.3.3.6",
            objects(|object| {
                if object.marks.hook.is_some() {
                    object.finalizers = vec!["example.com/cleanup".into()]
                }
            }),
        );
    }
}
