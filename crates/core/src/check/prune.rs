//! `prune`: protected resources survive, and surplus ones go when a sync prunes.

use rollcheck_argocd::{CRD, Removal};

use super::accounting::{Cause, Entry, Ledger};
use super::findings::Findings;
use super::violation::{Promise, SYNC_OPTIONS, seconds};
use crate::history::{Basis, Key, Resource, ResultCode, Rule};
use crate::trace::{ApplicationHistory, AppliedWrite, End, Operation, Origin, SyncResult, Trace, Write};

pub const SURVIVES: Promise = Promise {
    id: "prunes-only-if-allowed",
    rule: Rule::Prune,
    basis: Basis::Documented,
    source: SYNC_OPTIONS,
    should: "Argo CD deletes a resource only where the sync and the resource's options allow it.",
};
pub const GOES: Promise = Promise {
    id: "prunes-surplus",
    rule: Rule::Prune,
    basis: Basis::Documented,
    source: "https://argo-cd.readthedocs.io/en/stable/user-guide/auto_sync/#automatic-pruning",
    should: "A sync that prunes deletes the resources that git no longer declares.",
};

pub fn check_deletions(ledger: &Ledger, findings: &mut Findings) {
    let trace = ledger.trace;
    let kept = trace
        .objects
        .lives()
        .filter(|(_, life)| life.writes.iter().any(|write| write.marks.has("Delete=false")));
    findings.count(Rule::Prune, kept.count());
    for entry in ledger.entries.iter().filter(|entry| entry.write.deletes) {
        let (key, write, at) = (entry.key, entry.write, seconds(entry.write.at.t));
        match entry.cause {
            Cause::Sync(app, operation, sync_result) if is_prune(trace, app, key, write, sync_result) => {
                let name = trace.name_of(app);
                let violation = protection(trace, app, operation, &AppliedWrite { key, write, sync_result })
                    .map(|why| {
                        let message = format!("{name} pruned {key} at {at}, though {why}");
                        SURVIVES.broken(Some(name), message, &[write.at, sync_result.at])
                    });
                findings.judge(Rule::Prune, violation);
            }
            Cause::Deletion | Cause::Unknown if let Some(why) = protection_from_deletion(entry) => {
                let message = format!("{key} was deleted at {at}, though {why}");
                findings.violations.push(SURVIVES.broken(None, message, &[write.at]));
            }
            _ => {}
        }
    }
}

fn protection_from_deletion(entry: &Entry) -> Option<&'static str> {
    let (marks, rv) = (&entry.write.marks, entry.write.rv);
    if marks.has("Delete=false") {
        return Some("it has Delete=false");
    }
    // A hook may go by its own delete policy, and the docs do not say what becomes of a CRD.
    if marks.hook.is_some() || entry.key.kind() == CRD || !matches!(entry.cause, Cause::Deletion) {
        return None;
    }
    // Argo CD may not have seen an option that was set after the deletion had begun.
    let mut deletions = entry.owners.iter().flat_map(|owner| {
        let current = owner.deletions.iter().filter(move |(from, until)| (*from..*until).contains(&rv));
        current.flat_map(move |(from, _)| [*from, rv].map(|rv| owner.options_at(rv, Some(marks))))
    });
    let is_kept = deletions.all(|options| options.on_deletion(entry.key.kind()) == Removal::Keeps);
    is_kept.then_some(if marks.is_kept_by_helm {
        "it has Helm's resource policy `keep`"
    } else {
        "its application has Delete=false"
    })
}

/// Hooks, and resources that a sync replaces, are deleted without being pruned.
fn is_prune(trace: &Trace, app: &ApplicationHistory, key: &Key, write: &Write, result: &SyncResult) -> bool {
    let is_listed = result
        .keys_with(ResultCode::Pruned)
        .any(|pruned| pruned == key || pruned.without_namespace() == *key);
    write.marks.hook.is_none()
        && (is_listed || trace.repository.has_dropped(&app.view.name, result.output.as_deref(), key))
}

fn protection(
    trace: &Trace,
    app: &ApplicationHistory,
    operation: &Operation,
    applied: &AppliedWrite,
) -> Option<&'static str> {
    // Format 1 knows only what files declare, which may be more than is rendered.
    let output = applied.sync_result.output.as_ref().filter(|_| trace.header.format > 1);
    let then = app.settings_until(operation.rv).last();
    let is_in_place = then.is_some_and(|then| ["", &then.view.namespace].contains(&applied.key.namespace()));
    let policy = then.and_then(|then| then.view.auto_sync).filter(|_| operation.origin == Origin::AutoSync);
    let is_emptied = output.is_some_and(|output| !output.failed && output.manifests().next().is_none());
    if output
        .and_then(|output| output.declares(applied.key))
        .is_some_and(|manifest| is_in_place || !manifest.namespace.is_empty())
    {
        return Some("git still declares it");
    }
    // A sync keeps the options that it began with, so an application's option counts only if set both then and now.
    let [at_start, at_write] =
        [operation.rv, applied.write.rv].map(|rv| app.options_at(rv, Some(&applied.write.marks)).on_prune());
    let removal = if at_start == at_write { at_start } else { Removal::Removes };
    if removal == Removal::Keeps {
        Some("it has Prune=false")
    } else if removal == Removal::AsksFirst && operation.approved_rv.is_none_or(|rv| rv > applied.write.rv) {
        Some("it has Prune=confirm and nobody had confirmed")
    } else if is_emptied && policy.is_some_and(|policy| !policy.allow_empty) {
        Some("that leaves the application empty, and allowEmpty is off")
    } else {
        (!operation.request.prune).then_some("the sync was not asked to prune")
    }
}

/// Judged whenever the cluster has settled.
pub fn check_surplus(trace: &Trace, findings: &mut Findings) {
    for app in trace.live_applications() {
        let last = app
            .last_ended()
            .filter(|operation| operation.end == Some(End::Succeeded) && !operation.request.partial);
        let Some((operation, sync_result)) =
            last.and_then(|operation| Some((operation, operation.sync_results.last()?)))
        else {
            continue;
        };
        // While its source cannot be rendered, Argo CD lists every resource as one to prune.
        if sync_result.generation < app.compared || !app.view.is_compared() {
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
            let marks = trace.objects.live(&resource.key).map(|object| &object.marks);
            let was_kept = |rv| app.options_at(rv, marks).on_prune() == Removal::Keeps;
            let is_kept = was_kept(operation.rv) || was_kept(sync_result.rv);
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
