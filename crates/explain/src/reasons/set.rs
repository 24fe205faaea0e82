//! Explains one ApplicationSet.

use std::collections::{HashMap, HashSet};

use rollcheck_argocd::thresholds::HANG_SECONDS;
use rollcheck_argocd::{Claim, Message};
use rollcheck_core::dump::{App, Context, Finding, Id, Seen, Set, State, Symptom};
use rollcheck_core::reference::Plan;

use super::application::{alone, obstacle};
use super::deletion::deletion;
use super::{ask_faults, order, step, sync};
use crate::{Rollout, StepRow};

const ENABLE_PROGRESSIVE_SYNCS: &str =
    r#"{"data":{"applicationsetcontroller.enable.progressive.syncs":"true"}}"#;

pub fn rollout(id: &Id, apps: &[&App], context: &Context) -> Rollout {
    let set = context.dump.sets.get(id);
    let entry = |app: &App| set?.entries.get(&app.id.name);
    let all = Vec::from_iter(apps.iter().map(|app| Seen::new(app, entry(app), context)));
    let (deleting, staying): (Vec<Seen>, Vec<Seen>) = all.iter().partition(|seen| seen.view.deleting);
    let mut rollout = Rollout {
        id: id.clone(),
        is_set: true,
        strategy: set.map(|set| set.view.strategy.clone()).unwrap_or_default(),
        findings: deleting.iter().map(deletion).collect(),
        ..Rollout::default()
    };
    match set {
        None if staying.is_empty() => {}
        None => {
            let message = format!("The dump has applications of {}, and lacks that set.", id.name);
            rollout.findings.push(dump_lacks(message, "applicationsets"));
        }
        Some(set) if set.is_deleting => {
            rollout.findings.push(Finding::new(State::Moving, "The set is being deleted."))
        }
        Some(set) => {
            if rollout.strategy.steps.is_empty() {
                rollout.findings.extend(staying.iter().filter_map(alone));
            } else {
                walk_steps(&staying, &mut rollout);
            }
            if let Some(trouble) = trouble_with_set(set, &all, context) {
                // What the applications seem to wait for means little until that is mended.
                rollout.findings.retain(|finding| finding.is_unsafe || finding.state == State::Stuck);
                rollout.findings.push(trouble);
            }
        }
    }
    rollout
}

fn dump_lacks(message: String, kinds: &str) -> Finding {
    Finding::new(State::Unknown, message)
        .fetch(&format!("Add the {kinds} to the dump:"), &[kinds, "--all-namespaces"])
}

/// What is wrong with the set as a whole, or with the dump of it.
fn trouble_with_set(set: &Set, all: &[Seen], context: &Context) -> Option<Finding> {
    if let Some(error) = &set.view.error {
        let state = if Message::WriteConflict.is_in(error) { State::Moving } else { State::Stuck };
        let finding = Finding::new(state, format!("The set has an error: {error}"));
        return Some(finding.advise("Mend what it names in the set's generators or template."));
    }
    let present = HashSet::<&str>::from_iter(all.iter().map(Seen::name));
    if let Some(name) = set.listed.iter().find(|name| !present.contains(name.as_str())) {
        return Some(dump_lacks(format!("The set lists {name}, which the dump lacks."), "applications"));
    }
    if !set.has_conditions && all.iter().all(|seen| seen.view.sync.as_str().is_empty()) {
        let message = "Argo CD has not acted on the set yet, or this is its manifest and no dump.";
        let everything = ["applicationsets,applications,appprojects", "--all-namespaces"];
        return Some(
            Finding::new(State::Unknown, message).fetch("Take a dump of the live objects:", &everything),
        );
    }
    if all.is_empty() {
        return Some(Finding::new(State::Done, "The set has no applications."));
    }
    if set.view.strategy.steps.is_empty() {
        return all.iter().filter(|_| set.is_rolling).find_map(|seen| ask_faults(seen, Symptom::NoSteps));
    }
    if !set.entries.is_empty() || all.iter().any(|seen| seen.view.deleting) {
        return None;
    }
    // The controller writes the status in the pass after the one that makes the applications.
    let made = all.iter().map(|seen| seen.app.created).fold(set.created, std::cmp::max);
    if !set.has_conditions || set.listed.is_empty() || context.seconds_since(made) < HANG_SECONDS {
        let message =
            "The set has no status for its rollout. It is new, or progressive syncs are not switched on.";
        return Some(Finding::new(State::Unknown, message).advise("Take another dump in a minute."));
    }
    let (message, namespace) = (
        "Progressive syncs are not switched on, so the set's steps have no effect.",
        set.id.namespace_flag(),
    );
    Some(Finding::new(State::Stuck, message).run(
        "Switch them on, and then restart the ApplicationSet controller:",
        &[
            "kubectl",
            "patch",
            "configmap",
            "argocd-cmd-params-cm",
            &namespace,
            "--type=merge",
            "-p",
            ENABLE_PROGRESSIVE_SYNCS,
        ],
    ))
}

/// Fills in the table of steps, the step that holds the rollout, and the findings. `all` has none that is being deleted.
fn walk_steps(all: &[Seen], rollout: &mut Rollout) {
    let plan = Plan::new(&rollout.strategy.steps, all.iter().map(|seen| seen.view));
    let by_name = HashMap::<&str, Seen>::from_iter(all.iter().map(|seen| (seen.name(), *seen)));
    let named =
        |names: &[String]| Vec::from_iter(names.iter().filter_map(|name| by_name.get(&**name).copied()));
    let steps = Vec::from_iter(plan.steps.iter().map(|step| named(&step.applications)));
    rollout.steps.extend(plan.steps.iter().zip(&steps).map(|(step, applications)| StepRow {
        applications: step.applications.clone(),
        done: applications.iter().filter(|seen| seen.is_done()).count(),
        limit: step.limit,
    }));
    rollout.findings.extend(order::ahead(&steps));

    // A sync can hang after it has applied all that it can.
    let syncing = all.iter().filter(|seen| seen.view.operation.is_some() && seen.is_done());
    rollout.findings.extend(syncing.map(sync::running).filter(|finding| finding.state == State::Stuck));

    // A step that is done holds nothing, whatever the set calls it, unless a later step has work left.
    let last_open = rollout.steps.iter().rposition(|row| row.done < row.applications.len());
    let is_open = |seen: &&Seen| !seen.is_done() || seen.entry.is_some() && !seen.is_called(&Claim::Healthy);
    let holds = |applications: &Vec<Seen>| applications.iter().any(|seen| is_open(&seen));
    if let Some(index) = last_open.and_then(|last| steps[..=last].iter().position(holds)) {
        let open = Vec::from_iter(steps[index].iter().filter(is_open));
        rollout.step = Some(index + 1);
        rollout.findings.extend(step::findings(&open, &rollout.strategy, plan.steps[index].limit));
    }
    for seen in named(&plan.unmatched).iter().filter(|seen| !seen.is_done()) {
        let words = "is in no step, so the rollout never syncs it. Give it a label that a step selects.";
        rollout.findings.push(obstacle(seen).unwrap_or_else(|| seen.needs_a_sync(State::Waiting, words)));
    }
}
