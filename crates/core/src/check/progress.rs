//! `progress`: every sync that a correct rollout would start does start, and no controller crashes.

use std::fmt::Write;

use super::Violation;
use super::findings::Findings;
use super::violation::{PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Basis, Claim, Controller, Resource, Rule, SyncStatus};
use crate::reference::{self, Plan, RolloutState};
use crate::trace::{ApplicationHistory, ClusterState, Excuse, Moment, Threshold, Trace};

const STARTS: Promise = Promise {
    rule: Rule::Progress,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "Once every earlier step is healthy, the rollout syncs the OutOfSync applications of the next.",
};
const AUTO_SYNCS: Promise = Promise {
    rule: Rule::Progress,
    basis: Basis::Documented,
    source: "https://argo-cd.readthedocs.io/en/stable/user-guide/auto_sync/",
    should: "An automated application that a change leaves OutOfSync is synced.",
};
const SURVIVES: Promise = Promise {
    rule: Rule::Progress,
    basis: Basis::Intent,
    source: PROGRESSIVE_SYNCS,
    should: "No manifest that the API server accepts brings a controller down, and every rollout with it.",
};

/// Judged whenever the cluster has settled.
pub fn check(trace: &Trace, cluster_state: ClusterState, findings: &mut Findings) {
    let in_steps: usize =
        trace.rollouts().values().flat_map(|own| &own.plan.steps).map(|step| step.applications.len()).sum();
    findings
        .count(Rule::Progress, in_steps + trace.live_applications().filter(|app| app.view.automated).count());
    if let ClusterState::Standstill(proof) = cluster_state {
        findings.violations.extend(stalled(trace, proof));
    }
}

fn stalled(trace: &Trace, proof: Threshold) -> Vec<Violation> {
    let silence = format!("nothing moved in {} barrier rounds over {}", proof.rounds, seconds(proof.millis));
    let rollout_state = |name: &str| {
        trace.applications.get(name).map_or(RolloutState::Blocked, |app| trace.rollout_state(app))
    };
    let mut violations = Vec::new();
    for rollout in trace.rollouts().values() {
        let Some((step, due)) = reference::next(&rollout.plan, rollout_state) else { continue };
        let (holders, mut evidence) = holders(trace, &rollout.plan, step);
        evidence.push(trace.now);
        for app in due.into_iter().filter_map(|name| trace.applications.get(name)) {
            // A rollout may let an application finish an older change before it syncs the newer one.
            if trace.rollout_state(app) == RolloutState::Superseded {
                continue;
            }
            let name = trace.name_of(app);
            let mut message = format!("{name} (step {}) {}", step + 1, lack(trace, app));
            if let Some(claim) = trace.claims.get(&app.view.name) {
                let _ = write!(message, " and the set calls it {claim}");
            }
            let _ = write!(message, ", though nothing holds it{holders}; {silence}");
            violations.push(STARTS.broken(Some(name), message, &[&evidence[..], &[app.seen]].concat()));
        }
    }
    for app in trace.live_applications().filter(|app| awaits_auto_sync(trace, app)) {
        let name = trace.name_of(app);
        let message = format!("{name} is automated and {}; {silence}", lack(trace, app));
        violations.push(AUTO_SYNCS.broken(Some(name), message, &[app.seen, trace.now]));
    }
    violations
}

pub fn crashed(trace: &Trace, controller: Controller, log: &str, findings: &mut Findings) {
    let violation = SURVIVES.broken(None, format!("the {controller} crashed: {log}"), &[trace.now]);
    findings.judge(Rule::Progress, Some(violation));
}

fn lack(trace: &Trace, app: &ApplicationHistory) -> String {
    if app.done_with(app.newest()).is_some() {
        "has drifted, is not synced again".to_owned()
    } else {
        format!("never gets {}", trace.label_of(app, app.newest()))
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

/// Auto-sync makes one attempt at a change, and need not prune or repair drift.
fn awaits_auto_sync(trace: &Trace, app: &ApplicationHistory) -> bool {
    let lacks_a_resource = |resource: &Resource| {
        resource.sync == SyncStatus::OutOfSync && !trace.excuses().is_surplus(app, resource)
    };
    app.view.automated
        && !app.view.deleting
        && trace.rollout_state(app) == RolloutState::NeedsSync
        && app.done_with(app.newest()).is_none()
        && app.operations.iter().all(|operation| operation.attempted() < app.newest())
        && app.view.resources.iter().any(lacks_a_resource)
}
