//! `termination`: deletions end, in the documented order, and so does a sync that has nothing left to wait for.

use std::collections::{BTreeMap, HashSet};

use rollcheck_argocd::{Finalizer, Removal};

use super::findings::Findings;
use super::violation::{PROGRESSIVE_SYNCS, Promise, SYNC_WAVES, seconds, silence};
use super::{Violation, causes};
use crate::history::{Application, Basis, Key, Object, Phase, Rule, Verb, Work, covers};
use crate::reference::Plan;
use crate::trace::{Author, Change, ClusterState, End, Moment, Trace, Write};

pub const SYNC_ENDS: Promise = Promise {
    id: "sync-ends",
    rule: Rule::Termination,
    basis: Basis::Intent,
    source: SYNC_WAVES,
    should: "A sync ends, well or badly, once no hook, resource, window or approval is left to wait for.",
};
pub const IGNORES_HEALTH: Promise = Promise {
    id: "ignored-health-not-awaited",
    source: "https://github.com/argoproj/argo-cd/issues/22940",
    should: "A wave does not wait for a resource whose health is ignored. Upstream documents the annotation only for \
             the application's own health.",
    ..SYNC_ENDS
};

pub const DELETION_ENDS: Promise = Promise {
    id: "deletion-ends",
    rule: Rule::Termination,
    basis: Basis::Documented,
    source: "https://argo-cd.readthedocs.io/en/stable/user-guide/app_deletion/",
    should: "A deleted application goes, with its resources, and nobody has to remove a finalizer.",
};
pub const IN_REVERSE: Promise = Promise {
    id: "deleted-in-reverse",
    rule: Rule::Termination,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "With deletionOrder: Reverse, the applications of later steps are deleted before those of earlier steps.",
};

/// Judged whenever the cluster has settled.
pub fn check_hangs(trace: &Trace, cluster_state: ClusterState, findings: &mut Findings) {
    let ClusterState::Standstill(proof) = cluster_state else { return };
    let silence = silence(proof);
    for app in trace.live_applications().filter(|app| !app.view.deleting) {
        let Some(operation) = trace.awaited_sync(app) else { continue };
        findings.count(Rule::Termination, 1);
        if trace.sync_has_cause_to_wait(app, operation) {
            continue;
        }
        let name = trace.name_of(app);
        let state = match app.view.state.as_ref().filter(|_| !operation.sync_results.is_empty()) {
            Some(state) => format!("is still {} ({:?})", state.phase, state.message),
            None => "has not begun".to_owned(),
        };
        let is_ignored = |key: &&Key| {
            trace
                .objects
                .live(key)
                .is_some_and(|object| object.marks.ignores_health && object.work != Some(Work::Ready))
        };
        let running = app.view.results().iter().filter(|result| result.phase == Phase::Running);
        let held = causes::held_resource(trace, app);
        let (promise, wait) = match (running.map(|result| &result.key).find(is_ignored), held) {
            (Some(key), _) => (IGNORES_HEALTH, format!("and waits for {key}, whose health is to be ignored")),
            _ if trace.has_outlasted_timeout(operation) => {
                (SYNC_ENDS, "though the controller's sync timeout has passed".to_owned())
            }
            (None, Some(object)) => (SYNC_ENDS, format!("beside {}", causes::held(object))),
            (None, None) => (SYNC_ENDS, "with nothing left to wait for".to_owned()),
        };
        let message =
            format!("the sync of {name} {state} {wait}; {silence}{}", causes::of_application(trace, app));
        let mut evidence = vec![operation.at, app.seen, trace.now];
        evidence
            .extend(held.and_then(|object| trace.objects.writes(&object.key).last()).map(|write| write.at));
        findings.violations.push(promise.broken(Some(name), message, &evidence));
    }
    let delayed = delayed_deletions(trace);
    for object in trace.objects.all_live().filter(|object| object.deleting && is_deployer(&object.key)) {
        let violation = (!delayed.contains(&object.key)).then(|| {
            let name = trace.header.short(object.key.name());
            let finalizers = object.finalizers.join(", ");
            let message = format!(
                "{} {name} is deleted but stays, held by {finalizers}; {silence}{}",
                object.key.kind(),
                causes::of_deletion(trace, &object.key)
            );
            let began = trace.objects.writes(&object.key).last().map_or(trace.now, |write| write.at);
            DELETION_ENDS.broken(Some(name), message, &[began, trace.now])
        });
        findings.judge(Rule::Termination, violation);
    }
}

fn is_deployer(key: &Key) -> bool {
    key.is_argocd("Application") || key.is_argocd("ApplicationSet")
}

/// The objects whose deletion the scenario itself blocks, and the applications, sets and namespaces that wait for them.
fn delayed_deletions(trace: &Trace) -> HashSet<Key> {
    let deleting = Vec::from_iter(trace.live_applications().filter(|app| app.view.deleting));
    // A history lacks the pods that Kubernetes makes, but has the scenario's edit that may have given one a finalizer.
    let awaits_dependents = |object: &Object| {
        let is_dependent = |key: &Key| *key != object.key && covers(object.key.name(), key.name());
        Finalizer::Foreground.is_among(&object.finalizers)
            && trace.objects.edits.iter().any(|(_, key, verb)| *verb != Verb::Delete && is_dependent(key))
    };
    let delays = |object: &&Object| {
        (object.deleting && Finalizer::Foreign.is_among(&object.finalizers))
            || awaits_dependents(object)
            || deleting.iter().any(|app| app.view.skips_reconcile && object.key == trace.key_of(app))
            || (object.marks.is_deletion_hook() && trace.objects.is_held(object))
            || deleting
                .iter()
                .any(|owner| awaits_confirmation(&owner.view, object) && owner.keys.contains(&object.key))
    };
    let mut pending: Vec<Key> =
        trace.objects.all_live().filter(delays).map(|object| object.key.clone()).collect();
    let mut delayed = HashSet::new();
    while let Some(key) = pending.pop() {
        if !delayed.insert(key.clone()) {
            continue;
        }
        pending.extend(trace.owners(&key).map(|owner| trace.key_of(owner)));
        let application = trace.applications.get(key.name()).filter(|_| key.is_argocd("Application"));
        pending.extend(
            application.and_then(|app| Some(trace.argocd_key("ApplicationSet", app.view.set.as_ref()?))),
        );
        let namespace = Key::new("", "Namespace", "", key.namespace()).on(key.is_remote());
        pending.extend(
            trace.objects.live(&namespace).is_some_and(|object| object.deleting).then_some(namespace),
        );
    }
    delayed
}

/// Older releases ignore `Delete=confirm` on an application. So that they cannot hide a hang behind it, it counts only
/// where Argo CD itself says that the resource needs a confirmation.
fn awaits_confirmation(owner: &Application, object: &Object) -> bool {
    let is_flagged =
        || owner.resources.iter().any(|listed| listed.key == object.key && listed.requires_confirmation);
    !owner.is_deletion_confirmed()
        && owner.options(Some(&object.marks)).on_deletion(object.key.kind()) == Removal::AsksFirst
        && (object.marks.has("Delete=confirm") || is_flagged())
}

/// Counts the syncs and deletions that have ended, and judges the order of the deletions.
pub fn check_endings(trace: &Trace, findings: &mut Findings) {
    let syncs = trace.applications.values().flat_map(|app| &app.operations);
    let gone = trace.objects.lives().filter(|(key, life)| is_deployer(key) && !life.gone.is_empty());
    let ended = syncs.filter(|operation| !matches!(operation.end, None | Some(End::Withdrawn)));
    findings.count(Rule::Termination, ended.count() + gone.count());
    for (set, strategies) in &trace.strategies {
        for (cause, deletions) in deletions_by_cause(trace, set) {
            // A set that a parent application makes may itself be recorded after the change.
            let strategy = strategies.iter().rfind(|(since, _)| *since < cause).or(strategies.first());
            if let Some((_, strategy)) = strategy.filter(|(_, strategy)| strategy.reverse_deletion) {
                let plan = Plan::new(&strategy.steps, deletions.values().map(|deletion| deletion.member));
                findings.violations.extend(unordered(trace, &plan, &deletions));
            }
        }
    }
}

/// The deletion of one of a set's applications.
struct Deletion<'a> {
    member: &'a Application,
    began: &'a Write,
    /// The resource version at which the application was gone.
    gone: u64,
}

/// By the application's name.
type Deletions<'a> = BTreeMap<&'a str, Deletion<'a>>;

/// The deletions that the scenario did not make itself, by the last change before them that can drop an application.
/// Membership is read at each deletion, since an application may be recorded only after that change.
fn deletions_by_cause<'a>(trace: &'a Trace, set: &str) -> BTreeMap<Moment, Deletions<'a>> {
    let is_member = |key: &Key| {
        let app = trace.applications.get(key.name()).filter(|_| key.is_argocd("Application"));
        app.is_some_and(|app| app.view.set.as_deref() == Some(set))
    };
    let set_writes = trace.objects.writes(&trace.argocd_key("ApplicationSet", set));
    let can_drop = |change: &&Change| {
        let last_write = set_writes.iter().rfind(|write| write.made_by < change.at);
        !change.edited.as_ref().is_some_and(is_member) && last_write.is_none_or(|write| !write.deletes)
    };
    let causes = Vec::from_iter(trace.changes.iter().filter(can_drop).map(|change| change.at));
    let mut by_cause = BTreeMap::<Moment, Deletions>::new();
    for (name, app) in &trace.applications {
        let Some(life) = trace.objects.life(&trace.key_of(app)) else { continue };
        for began in life.writes.iter().filter(|write| write.deletes && write.author != Author::Scenario) {
            let member = app.membership_at(began.rv).filter(|member| member.set.as_deref() == Some(set));
            let Some(member) = member else { continue };
            let cause = causes.iter().copied().rfind(|at| *at < began.made_by).unwrap_or_default();
            let gone = life.gone.iter().copied().find(|gone| *gone >= began.rv).unwrap_or(u64::MAX);
            by_cause.entry(cause).or_default().entry(name).or_insert(Deletion { member, began, gone });
        }
    }
    by_cause
}

fn unordered(trace: &Trace, plan: &Plan, deletions: &Deletions) -> Vec<Violation> {
    let mut violations = Vec::new();
    // Of the later steps' deleted applications, the one that was the last to go.
    let mut slowest: Option<(u64, &str)> = None;
    for step in plan.steps.iter().rev() {
        let later = slowest;
        for deletion in step.applications.iter().filter_map(|name| deletions.get(name.as_str())) {
            let (name, began) = (trace.header.short(&deletion.member.name), deletion.began);
            if let Some((_, other)) = later.filter(|(gone, _)| *gone > began.rv) {
                let message = format!(
                    "the deletion of {name} began at {}, before {other} of a later step was gone",
                    seconds(began.at.t)
                );
                violations.push(IN_REVERSE.broken(Some(name), message, &[began.at]));
            }
            slowest = slowest.max(Some((deletion.gone, name)));
        }
    }
    violations
}
