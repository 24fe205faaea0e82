//! `backwards`: no object goes back to an older change's content, unless the scenario asked for that.

use std::collections::HashMap;

use super::findings::Findings;
use super::violation::{Promise, seconds};
use crate::history::{Basis, Key, Rule};
use crate::trace::{ApplicationHistory, AppliedWrite, Generation, Operation, Trace};

const FORWARDS: Promise = Promise {
    id: "never-backwards",
    rule: Rule::Backwards,
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/pull/28778",
    should: "Once a change is live, only a revert, a rollback or a sync at a named revision brings an older one back.",
};

/// With these, manifests that differ can leave the same live object, so its content does not show which was applied.
const BLURRING_OPTIONS: [&str; 3] = ["ServerSideApply=true", "Replace=true", "RespectIgnoreDifferences=true"];

pub fn check(trace: &Trace, findings: &mut Findings) {
    for app in trace.applications.values() {
        let mut earlier_writes: HashMap<&Key, Vec<AppliedWrite>> = HashMap::new();
        for operation in &app.operations {
            for applied in operation
                .listed_writes(&trace.objects)
                .into_iter()
                .filter(|applied| !is_hook_deletion(applied))
            {
                let earlier = earlier_writes.entry(applied.key).or_default();
                if operation.names_revision {
                    // The scenario chose this sync's revision, so what it wrote may match none of the application's generations.
                    earlier.clear();
                    continue;
                }
                if let Some(before) = earlier.last() {
                    let violation = gone_back_to(app, operation, &applied, earlier).map(|older| {
                        let name = trace.name_of(app);
                        let message = format!(
                            "{} of {name} had {} at {}, and a sync put {} back at {}",
                            applied.key,
                            trace.label_of(app, before.sync_result.generation),
                            seconds(before.write.at.t),
                            trace.label_of(app, older),
                            seconds(applied.write.at.t),
                        );
                        FORWARDS.broken(
                            Some(name),
                            message,
                            &[before.write.at, applied.write.at, applied.sync_result.at],
                        )
                    });
                    findings.judge(Rule::Backwards, violation);
                }
                earlier.push(applied);
            }
        }
    }
}

/// Deleting a hook says nothing of which change was applied.
fn is_hook_deletion(applied: &AppliedWrite) -> bool {
    applied.write.deletes && applied.write.marks.hook.is_some()
}

/// The digest of the object's manifest in the change that the sync reports. Format 1 has none.
fn manifest<'a>(applied: &AppliedWrite<'a>) -> Option<&'a str> {
    Some(applied.sync_result.output.as_ref()?.declares(applied.key)?.digest.as_str())
        .filter(|digest| !digest.is_empty())
}

/// The older generation that a write brings back: the one that its sync reports, or the one that its content shows.
fn gone_back_to(
    app: &ApplicationHistory,
    operation: &Operation,
    applied: &AppliedWrite,
    earlier: &[AppliedWrite],
) -> Option<Generation> {
    let (before, generation) = (earlier.last()?, applied.sync_result.generation);
    let is_same_manifest = manifest(applied).is_some() && manifest(applied) == manifest(before);
    // Generation 0 is a revision that the history cannot place.
    if (1..before.sync_result.generation).contains(&generation) && !is_same_manifest {
        return Some(generation);
    }
    let is_blurred = BLURRING_OPTIONS
        .iter()
        .any(|option| applied.write.marks.has(option) || app.had_sync_option(option, operation.rv));
    let is_update = !applied.write.deletes && applied.write.digest != before.write.digest;
    let twin = earlier
        .iter()
        .rfind(|earlier| earlier.write.digest == applied.write.digest)
        .filter(|_| is_update && !is_blurred)?;
    let is_other_manifest = applied.sync_result.output.is_some()
        && manifest(twin).is_some_and(|old| manifest(applied) != Some(old));
    Some(twin.sync_result.generation)
        .filter(|older| is_other_manifest && *older < before.sync_result.generation)
}
