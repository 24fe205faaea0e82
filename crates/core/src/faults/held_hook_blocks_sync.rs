//! A sync deletes its last run's hook, and waits for ever because a finalizer holds that.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_held = |object: &Object| {
        let deletion = case.then.objects.writes(&object.key).last().filter(|write| write.deletes);
        let is_by_the_sync = |write: &Write| {
            write.author == Author::Other && case.sync().is_some_and(|sync| sync.rv < write.rv)
        };
        object.marks.hook.is_some()
            && object.marks.has_delete_policy("BeforeHookCreation")
            && Finalizer::Foreign.is_among(&object.finalizers)
            && deletion.is_some_and(is_by_the_sync)
    };
    case.breaks(SYNC_ENDS) && case.cited_writes().any(|(_, object)| is_held(object))
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::AwaitsHookDeletion(key) = symptom else { return None };
    let resources = seen.resources(key);
    let since = match resources.get(key) {
        Some(_) => resources.holder_of(key)?.deleted?,
        // Only a finalizer keeps a claim, and a sync that has no result yet deleted it as it began.
        None if key.kind() == "PersistentVolumeClaim" && seen.view.results().is_empty() => seen.app.began,
        None => return None,
    };
    let words = format!("waits for the last run of its hook {key} to go, and a finalizer holds that.");
    let advice = "That object goes as soon as nothing uses it, so copy any data off it. Give the hook the delete policy \
        HookFailed in git, and end that sync:";
    (seen.context.seconds_since(since) >= argocd::thresholds::OVERDUE_SECONDS)
        .then(|| seen.command(seen.says(State::Stuck, words), advice, "terminate-op", &[]))
});

pub const SET: InSet = Never("Whether a finalizer holds a hook depends on what uses it in the cluster.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_argo_cds_own_finalizer_holds_the_hook() {
        near_miss(
            FaultId::HeldHookBlocksSync,
            "hooks-claim-in-use.plain.3.4.3",
            objects(|object| object.finalizers.fill("argocd.argoproj.io/hook-finalizer".into())),
        );
    }
}
