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

pub const DUMP: InDump = Never("An Application does not list the finalizers of its hooks.");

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
