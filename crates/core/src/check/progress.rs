//! `progress`: every sync that a correct rollout would start does start, and no controller crashes.

use std::collections::BTreeSet;
use std::fmt::Write;

use rollcheck_argocd::Message;

use super::findings::Findings;
use super::loops::has_endless_syncs;
use super::violation::{AUTO_SYNC, PROGRESSIVE_SYNCS, Promise, seconds, silence};
use super::{Violation, causes};
use crate::history::{Basis, Claim, Controller, Health, Resource, Rule};
use crate::reference::{self, Access, Initiator, Plan, RolloutState};
use crate::trace::{ApplicationHistory, ClusterState, End, Excuse, Moment, Threshold, Trace};

pub const STARTS: Promise = Promise {
    id: "next-step-starts",
    rule: Rule::Progress,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "Once every earlier step is healthy, the rollout syncs the OutOfSync applications of the next.",
};
pub const WAKES: Promise = Promise {
    id: "rollout-goes-on-unprompted",
    should: "A rollout goes on by itself. A set whose generators do not poll has no timer that would wake it later.",
    ..STARTS
};
pub const AUTO_SYNCS: Promise = Promise {
    id: "auto-sync-starts",
    rule: Rule::Progress,
    basis: Basis::Documented,
    source: AUTO_SYNC,
    should: "An automated application that a change leaves OutOfSync is synced.",
};
const HEALS: Promise = Promise {
    id: "self-heal-starts",
    should: "With self-heal, an application that has drifted is synced again.",
    ..AUTO_SYNCS
};

pub const RETRY_YIELDS: Promise = Promise {
    id: "retry-yields",
    rule: Rule::Progress,
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/11494",
    should: "A new change is not kept waiting by the retries of an older one. Upstream calls that waiting deliberate \
             unless `retry.refresh` is set.",
};

const RETRY_REFRESHES: Promise = Promise {
    id: "retry-refreshes",
    should: "With `retry.refresh`, a retry syncs the newest revision.",
    ..AUTO_SYNCS
};

const SURVIVES: Promise = Promise {
    id: "controller-survives",
    rule: Rule::Progress,
    basis: Basis::Intent,
    source: PROGRESSIVE_SYNCS,
    should: "No manifest that the API server accepts brings a controller down, and every rollout with it.",
};

/// Judged whenever the cluster has settled.
pub fn check(trace: &Trace, cluster_state: ClusterState, findings: &mut Findings) {
    let in_steps: usize = trace
        .rollouts()
        .values()
        .flat_map(|rollout| &rollout.plan.steps)
        .map(|step| step.applications.len())
        .sum();
    findings
        .count(Rule::Progress, in_steps + trace.live_applications().filter(|app| app.view.automated).count());
    if let ClusterState::Standstill(proof) = cluster_state {
        findings.violations.extend(stalled(trace, proof));
    }
}

/// A nudge may stand in only for a timer that Argo CD has.
pub fn check_wakes(trace: &Trace, findings: &mut Findings) {
    for woken in trace.lulls.woken.iter().filter(|woken| !woken.has_timer) {
        let name = trace.header.short(&woken.application);
        let message = format!(
            "{name} was due, and started only once rollcheck refreshed its set, which no timer would have done; until \
             then nothing happened for {}, while Argo CD answered {} witnesses",
            seconds(woken.lull.millis),
            woken.lull.rounds
        );
        findings.violations.push(WAKES.broken(Some(name), message, &woken.moments));
    }
}

pub fn nudged(trace: &Trace) -> Vec<String> {
    let timed = trace.lulls.woken.iter().filter(|woken| woken.has_timer);
    let names = BTreeSet::from_iter(timed.map(|woken| trace.header.short(&woken.application)));
    names.into_iter().map(str::to_owned).collect()
}

fn stalled(trace: &Trace, proof: Threshold) -> Vec<Violation> {
    let silence = silence(proof);
    let rollout_state = |name: &str| {
        trace.applications.get(name).map_or(RolloutState::Blocked, |app| trace.rollout_state(app))
    };
    let (mut violations, repetitions) = (Vec::new(), trace.repetitions());
    // The applications that are due for a new change, but are still busy with an old one.
    let mut in_turn = Vec::from_iter(trace.live_applications().filter(|app| app.view.automated));
    for (set, rollout) in &trace.rollouts() {
        let Some((step, due)) = reference::next(&rollout.plan, rollout_state) else { continue };
        if may_lack_an_earlier_application(trace, set, step) {
            continue;
        }
        let open = Some(&rollout.plan.steps[step]).filter(|open| open.limit > 0);
        in_turn.extend(
            open.iter().flat_map(|open| &open.applications).filter_map(|name| trace.applications.get(name)),
        );
        let (holders, mut evidence) = holders(trace, &rollout.plan, step);
        evidence.push(trace.now);
        for app in due.into_iter().filter_map(|name| trace.applications.get(name)) {
            // A rollout may let an application finish an older change before it syncs the newer one. A suspended
            // one cannot finish by itself.
            let is_finishing =
                trace.rollout_state(app) == RolloutState::Superseded && app.view.health != Health::Suspended;
            if is_finishing || differs_for_good(trace, app) || has_endless_syncs(&repetitions, app) {
                continue;
            }
            let name = trace.name_of(app);
            let mut message = format!("{name} (step {}) {}", step + 1, lack(trace, app));
            if let Some(claim) = trace.claims.get(&app.view.name) {
                let _ = write!(message, " and the set calls it {claim}");
            }
            let _ = write!(message, ", though nothing holds it{holders}; {silence}");
            message += &causes::of_application(trace, app);
            violations.push(STARTS.broken(Some(name), message, &[&evidence[..], &[app.seen]].concat()));
        }
    }
    for app in trace.live_applications() {
        let Some(promise) = owed_auto_sync(trace, app) else { continue };
        let name = trace.name_of(app);
        let message = format!(
            "{name} is automated and {}; {silence}{}",
            lack(trace, app),
            causes::of_application(trace, app)
        );
        violations.push(promise.broken(Some(name), message, &[app.seen, trace.now]));
    }
    violations.extend(in_turn.into_iter().filter_map(|app| blocked_by_retries(trace, app)));
    violations
}

/// A set rightly waits for an application that it generates and cannot make. The history does not say in which step that is.
fn may_lack_an_earlier_application(trace: &Trace, set: &str, step: usize) -> bool {
    step > 0 && trace.error_of_set(set).is_some_and(|error| Message::InvalidApplication.is_in(error))
}

/// Whether all that is OutOfSync is just as a successful sync of the newest change wrote it, as when the API server
/// drops a field. Another sync would change nothing, so none is owed.
fn differs_for_good(trace: &Trace, app: &ApplicationHistory) -> bool {
    let syncs = app.operations.iter().filter(|operation| operation.end == Some(End::Succeeded));
    let writes = Vec::from_iter(syncs.flat_map(|operation| operation.listed_writes(&trace.objects)));
    let is_as_synced = |resource: &Resource| {
        let last = trace.objects.writes(&resource.key).last().map(|write| write.at);
        let rendered = app.output.as_ref().and_then(|output| output.declares(&resource.key));
        let latest = writes.iter().find(|applied| Some(applied.write.at) == last && !applied.write.deletes);
        rendered.is_some()
            && rendered
                == latest.and_then(|applied| applied.sync_result.output.as_ref()?.declares(applied.key))
    };
    let mut differing =
        app.view.out_of_sync().filter(|resource| trace.excuses().of(app, resource).is_none()).peekable();
    app.has_delivered(app.newest())
        && app.done_with(app.newest()).is_none()
        && differing.peek().is_some()
        && differing.all(is_as_synced)
}

/// At a standstill, the retries that are left are too many or too slow to wait for.
fn blocked_by_retries(trace: &Trace, app: &ApplicationHistory) -> Option<Violation> {
    let operation = app
        .pending()
        .filter(|operation| operation.attempted() < app.newest() && !operation.is_by_person())?;
    let retry = operation.retry.filter(|_| app.compared == app.newest() && !app.view.deleting)?;
    let change = trace.changes.get(app.generations.change_at(app.newest())?)?;
    let has_retried_since = operation.attempt_began() > change.at && app.view.state.as_ref()?.retry_due;
    let promise = match retry.refreshes {
        true if has_retried_since && !change.is_edit() => RETRY_REFRESHES,
        false
            if has_retried_since
                || app.view.state.as_ref()?.retry_due
                || trace.awaited_sync(app).is_none() =>
        {
            RETRY_YIELDS
        }
        _ => return None,
    };
    let (name, old, new) = (trace.name_of(app), trace.label_of(app, operation.attempted()), &change.label);
    let how = retry.how_long();
    let message = format!("{name} is kept from {new} by its failed sync of {old}, which is retried {how}");
    (trace.access(app, Initiator::Automated, trace.now) == Access::Open).then(|| {
        promise.broken(Some(name), message, &[operation.at, change.at, operation.last_seen(), trace.now])
    })
}

pub fn crashed(trace: &Trace, controller: Controller, log: &str, findings: &mut Findings) {
    let violation = SURVIVES.broken(None, format!("the {controller} crashed: {log}"), &[trace.now]);
    findings.judge(Rule::Progress, Some(violation));
}

fn lack(trace: &Trace, app: &ApplicationHistory) -> String {
    let writes = app.operations.iter().flat_map(|operation| operation.listed_writes(&trace.objects));
    let applied = Vec::from_iter(
        writes
            .filter(|applied| applied.write.marks.hook.is_none())
            .map(|applied| applied.sync_result.generation),
    );
    let newest = trace.label_of(app, app.newest());
    match applied.last().filter(|_| applied.contains(&app.newest())) {
        Some(last) if *last < app.newest() => {
            format!("applied {newest}, went back to {}, and is not synced again", trace.label_of(app, *last))
        }
        _ if app.done_with(app.newest()).is_some() => "has drifted, is not synced again".to_owned(),
        Some(_) => format!("has applied {newest} in part, and is not synced again"),
        None => format!("never gets {newest}"),
    }
}

/// Explains why earlier applications count as done although the set does not call them Healthy.
fn holders(trace: &Trace, plan: &Plan, step: usize) -> (String, Vec<Moment>) {
    let earlier = plan.steps[..step].iter().flat_map(|step| &step.applications);
    let doubted =
        earlier.filter(|name| trace.claims.get(*name).is_some_and(|claim| *claim != Claim::Healthy));
    let (mut text, mut evidence) = (String::new(), Vec::new());
    for app in doubted.filter_map(|name| trace.applications.get(name)).take(3) {
        let claim = trace.claims.get(&app.view.name).map_or("", Claim::as_str);
        let _ = write!(text, ": {}, which the set calls {claim}, is Healthy and ", trace.name_of(app));
        let excused = app.view.out_of_sync().find_map(|resource| {
            Some(match trace.excuses().of(app, resource)? {
                Excuse::MissingKind => {
                    format!("OutOfSync only for {}, whose kind may be missing", resource.key)
                }
                Excuse::KeptSurplus => {
                    format!("OutOfSync only for {}, which must not be pruned", resource.key)
                }
            })
        });
        text.push_str(excused.as_deref().unwrap_or("Synced"));
        evidence.push(app.seen);
    }
    (text, evidence)
}

/// Auto-sync makes one attempt at a change. It prunes, empties an application and repairs drift only if told to.
fn owed_auto_sync(trace: &Trace, app: &ApplicationHistory) -> Option<Promise> {
    let (excuses, policy) = (trace.excuses(), app.view.auto_sync.unwrap_or_default());
    let is_surplus = |resource: &Resource| excuses.is_surplus(app, resource);
    let may_prune = policy.prune && (policy.allow_empty || !app.view.resources.iter().all(is_surplus));
    let has_work = app
        .view
        .out_of_sync()
        .any(|resource| !is_surplus(resource) || may_prune && excuses.of(app, resource).is_none());
    if !app.view.automated
        || app.view.deleting
        || app.view.skips_reconcile
        || !has_work
        || !trace.rollout_state(app).needs_sync()
    {
        return None;
    }
    let is_untried = app.done_with(app.newest()).is_none()
        && app.operations.iter().all(|operation| operation.attempted() < app.newest());
    if is_untried { Some(AUTO_SYNCS) } else { trace.self_heal_due(app).map(|_| HEALS) }
}
