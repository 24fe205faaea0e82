//! `prune`: protected resources survive, and surplus ones go when a sync prunes.

use std::collections::HashSet;

use super::findings::Findings;
use super::violation::{Promise, SYNC_OPTIONS, seconds};
use crate::history::{Basis, Resource, ResultCode, Rule};
use crate::trace::{ApplicationHistory, AppliedWrite, Author, End, Operation, Trace};

const SURVIVES: Promise = Promise {
    rule: Rule::Prune,
    basis: Basis::Documented,
    source: SYNC_OPTIONS,
    should: "Argo CD deletes a resource only where the sync and the resource's options allow it.",
};
const GOES: Promise = Promise {
    rule: Rule::Prune,
    basis: Basis::Documented,
    source: "https://argo-cd.readthedocs.io/en/stable/user-guide/auto_sync/#automatic-pruning",
    should: "A sync that prunes deletes the resources that git no longer declares.",
};

pub fn check_deletions(trace: &Trace, findings: &mut Findings) {
    let mut by_syncs = HashSet::new();
    for app in trace.applications.values() {
        for operation in &app.operations {
            for applied in
                operation.applied_writes(&trace.objects).iter().filter(|applied| applied.write.deletes)
            {
                by_syncs.insert(applied.write.at);
                if !is_prune(trace, app, applied) {
                    continue;
                }
                let violation = protection(app, operation, applied).map(|protection| {
                    let (name, at) = (trace.name_of(app), applied.write.at);
                    let message =
                        format!("{name} pruned {} at {}, though {protection}", applied.key, seconds(at.t));
                    SURVIVES.broken(Some(name), message, &[at, applied.sync_result.at])
                });
                findings.judge(Rule::Prune, violation);
            }
        }
    }
    for (key, life) in trace.objects.lives() {
        let kept = life.writes.iter().filter(|write| write.marks.has("Delete=false"));
        findings.count(Rule::Prune, kept.clone().take(1).count());
        for write in
            kept.filter(|own| own.deletes && own.author == Author::Other && !by_syncs.contains(&own.at))
        {
            let message = format!("{key} was deleted at {}, though it has Delete=false", seconds(write.at.t));
            findings.violations.push(SURVIVES.broken(None, message, &[write.at]));
        }
    }
}

/// Hooks, and resources that a sync replaces, are deleted without being pruned.
fn is_prune(
    trace: &Trace,
    app: &ApplicationHistory,
    AppliedWrite { key, write, sync_result }: &AppliedWrite,
) -> bool {
    let is_dropped = trace.repository.has_dropped(&app.view.name, sync_result.output.as_deref(), key);
    write.marks.hook.is_none()
        && (is_dropped || sync_result.keys_with(ResultCode::Pruned).any(|own| own == *key))
}

fn protection(
    app: &ApplicationHistory,
    operation: &Operation,
    applied: &AppliedWrite,
) -> Option<&'static str> {
    // A sync keeps the options that it began with, so an application's option counts only if set both then and now.
    let has = |option: &str| {
        applied.write.marks.has(option)
            || [operation.rv, applied.write.rv].iter().all(|rv| app.had_sync_option(option, *rv))
    };
    if has("Prune=false") {
        Some("it has Prune=false")
    } else if has("Prune=confirm") && operation.approved_rv.is_none_or(|rv| rv > applied.write.rv) {
        Some("it has Prune=confirm and nobody had confirmed")
    } else {
        (!operation.request.prune).then_some("the sync was not asked to prune")
    }
}

/// Judged whenever the cluster has settled.
pub fn check_surplus(trace: &Trace, findings: &mut Findings) {
    for app in trace.live_applications() {
        let last = app.last_ended().filter(|own| own.end == Some(End::Succeeded) && !own.request.partial);
        let Some((operation, sync_result)) = last.and_then(|own| Some((own, own.sync_results.last()?)))
        else {
            continue;
        };
        if sync_result.generation < app.compared {
            continue;
        }
        let has_stood = |resource: &&Resource| {
            trace
                .objects
                .live(&resource.key)
                .is_some_and(|object| !object.deleting && object.marks.hook.is_none())
                && trace.objects.writes(&resource.key).last().is_some_and(|write| write.rv < operation.rv)
        };
        let surplus = app.view.resources.iter().filter(has_stood);
        for resource in surplus.filter(|resource| trace.excuses().is_surplus(app, resource)) {
            let is_kept = trace
                .objects
                .live(&resource.key)
                .is_some_and(|object| object.marks.has("Prune=false"))
                || [operation.rv, sync_result.rv].iter().any(|rv| app.had_sync_option("Prune=false", *rv));
            let violation = (operation.request.prune && resource.requires_pruning && !is_kept).then(|| {
                let name = trace.name_of(app);
                let message = format!(
                    "a pruning sync of {name} succeeded, and the surplus {} is still there",
                    resource.key
                );
                GOES.broken(Some(name), message, &[sync_result.at, trace.now])
            });
            findings.judge(Rule::Prune, violation);
        }
    }
}
