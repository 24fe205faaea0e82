//! Whether hooks are deleted as their policies say.

use crate::check::findings::Findings;
use crate::check::violation::{Promise, SYNC_WAVES};
use crate::history::{Basis, Rule, Work};
use crate::trace::{End, Trace};

const DELETED: Promise = Promise {
    id: "hooks-deleted-by-policy",
    rule: Rule::Hooks,
    basis: Basis::Documented,
    source: SYNC_WAVES,
    should: "A hook with the policy HookSucceeded or HookFailed is deleted \
             once it and its sync have ended in that way.",
};

/// Judged whenever the cluster has settled.
pub fn check_leftovers(trace: &Trace, findings: &mut Findings) {
    for app in trace.live_applications().filter(|app| !app.view.deleting) {
        let Some(operation) = app.operations.last() else { continue };

        let (policy, work) = match super::ending(app, operation) {
            Some(End::Succeeded) => ("HookSucceeded", Work::Ready),
            Some(End::Failed) if !operation.was_terminated() => ("HookFailed", Work::Failed),
            _ => continue,
        };
        for applied in operation.listed_writes(&trace.objects) {
            let (key, write) = (applied.key, applied.write);
            if write.deletes || write.marks.hook.is_none() || !write.marks.has_delete_policy(policy) {
                continue;
            }
            let left = trace
                .objects
                .live(key)
                .filter(|live| live.work.unwrap_or(Work::Ready) == work && !live.deleting);
            let violation = left.map(|_| {
                let name = trace.name_of(app);
                let message = format!(
                    "the sync of {name} has ended, and its hook {key} is still there, though it has {policy}"
                );
                DELETED.broken(Some(name), message, &[write.at, operation.last_seen(), trace.now])
            });
            findings.judge(Rule::Hooks, violation);
        }
    }
}
