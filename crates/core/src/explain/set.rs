//! Explains one ApplicationSet.

use std::collections::{HashMap, HashSet};

use super::application::{Case, HANG_SECONDS, STALL_SECONDS};
use super::dump::Set;
use super::{App, Context, Explained, Finding, Hold, Id, State, StepRow, order};
use crate::history::Claim;
use crate::reference::{self, Plan};

const SWITCH: &str = r#"{"data":{"applicationsetcontroller.enable.progressive.syncs":"true"}}"#;

pub fn explain(id: &Id, apps: &[&App], context: &Context) -> Explained {
    let set = context.dump.sets.get(id);
    let cases = Vec::from_iter(apps.iter().map(|app| Case {
        app,
        entry: set.and_then(|set| set.entries.get(&app.id.name)),
        context,
    }));
    let strategy = set.map(|set| set.strategy.clone()).unwrap_or_default();
    let mut explained = Explained {
        id: id.clone(),
        kind: "ApplicationSet",
        step: None,
        steps: Vec::new(),
        strategy,
        findings: Vec::new(),
    };
    let (deleting, cases): (Vec<Case>, Vec<Case>) = cases.into_iter().partition(|own| own.app.view.deleting);
    explained.findings.extend(deleting.iter().map(Case::deletion));
    match set {
        None if cases.is_empty() => {}
        None => explained.findings.push(lacks(
            format!("The dump has applications of {}, and lacks that set.", id.name),
            "applicationsets",
        )),
        Some(set) if set.is_deleting => {
            explained.findings.push(Finding::new(State::Moving, None, "The set is being deleted.".to_owned()))
        }
        Some(set) => {
            let mistake = mistake(id, set, apps, context);
            if set.strategy.steps.is_empty() {
                explained.findings.extend(cases.iter().filter_map(Case::alone));
            } else {
                rollout(set, &cases, &mut explained);
            }
            // What the applications seem to wait for means little until that is mended.
            explained.findings.retain(|own| mistake.is_none() || own.is_unsafe || own.state == State::Stuck);
            explained.findings.extend(mistake);
        }
    }
    explained
}

fn lacks(message: String, kinds: &str) -> Finding {
    Finding::new(State::Unknown, None, message).run(
        &format!("Add the {kinds} to the dump:"),
        &["kubectl", "get", kinds, "--all-namespaces", "-o", "yaml"],
    )
}

/// What is wrong with the set as a whole, or with the dump of it.
fn mistake(id: &Id, set: &Set, apps: &[&App], context: &Context) -> Option<Finding> {
    let says = |state: State, words: &str| Finding::new(state, None, words.to_owned());
    if let Some(error) = &set.error {
        let state = if error.contains("has been modified") || error.contains("already exists") {
            State::Moving
        } else {
            State::Stuck
        };
        return Some(
            says(state, &format!("The set has an error: {error}"))
                .advise("Mend what it names in the set's generators or template."),
        );
    }
    let present = HashSet::<&String>::from_iter(apps.iter().map(|app| &app.id.name));
    if let Some(name) = set.listed.iter().find(|name| !present.contains(name)) {
        return Some(lacks(format!("The set lists {name}, which the dump lacks."), "applications"));
    }
    if apps.is_empty() && set.has_conditions {
        return Some(says(State::Done, "The set has no applications."));
    }
    if apps.is_empty() || apps.iter().all(|app| app.view.sync.as_str().is_empty()) && !set.has_conditions {
        let finding = says(
            State::Unknown,
            "Argo CD has not acted on the set yet, or this is its manifest and no dump.",
        );
        return Some(finding.run(
            "Take a dump of the live objects:",
            &["kubectl", "get", "applicationsets,applications,appprojects", "--all-namespaces", "-o", "yaml"],
        ));
    }
    if set.is_rolling
        && set.strategy.steps.is_empty()
        && set.entries.values().any(|own| own.is_of_older_controller)
    {
        let finding = says(
            State::Stuck,
            "The set has a RollingSync with no steps, which crashes the ApplicationSet controller.",
        );
        return Some(
            finding
                .fault("no-steps-crashes-controller")
                .advise("Give `rollingSync.steps` a step, or remove the strategy."),
        );
    }
    if !set.strategy.steps.is_empty() && set.entries.is_empty() && apps.iter().all(|app| !app.view.deleting) {
        // The controller writes the status in the pass after the one that makes the applications.
        let made = apps.iter().map(|app| app.created).fold(set.created, std::cmp::max);
        if !set.has_conditions || set.listed.is_empty() || context.seconds_since(made) < HANG_SECONDS {
            return Some(says(State::Unknown, "The set has no status for its rollout. It is new, or progressive syncs are not switched on.").advise("Take another dump in a minute."));
        }
        let namespace =
            format!("--namespace={}", Some(&*id.namespace).filter(|own| !own.is_empty()).unwrap_or("argocd"));
        let finding =
            says(State::Stuck, "Progressive syncs are not switched on, so the set's steps have no effect.");
        let command = [
            "kubectl",
            "patch",
            "configmap",
            "argocd-cmd-params-cm",
            &namespace,
            "--type=merge",
            "-p",
            SWITCH,
        ];
        return Some(
            finding.run("Switch them on, and then restart the ApplicationSet controller:", &command),
        );
    }
    None
}

fn rollout(set: &Set, cases: &[Case], explained: &mut Explained) {
    let plan = Plan::new(&set.strategy.steps, cases.iter().map(|own| &own.app.view));
    let by_name = HashMap::<&str, Case>::from_iter(cases.iter().map(|own| (own.name(), *own)));
    let those = |names: &[String]| {
        Vec::from_iter(names.iter().filter_map(|name| by_name.get(name.as_str()).copied()))
    };
    let steps = Vec::from_iter(plan.steps.iter().map(|step| those(&step.applications)));
    let row = |(step, cases): (&reference::Step, &Vec<Case>)| StepRow {
        applications: step.applications.clone(),
        done: cases.iter().filter(|own| own.is_done()).count(),
        limit: step.limit,
    };
    explained.steps = plan.steps.iter().zip(&steps).map(row).collect();
    explained.findings.extend(order::ahead(&steps));

    // A sync can hang after it has applied all that it can.
    let syncing = cases.iter().filter(|own| own.app.view.operation.is_some() && own.is_done());
    explained.findings.extend(syncing.map(Case::running_sync).filter(|own| own.state == State::Stuck));

    // A step that is done holds nothing, whatever the set calls it, unless a later step has work left.
    let last_open = explained.steps.iter().rposition(|row| row.done < row.applications.len());
    let is_over =
        |case: &Case| case.is_done() && case.entry.is_none_or(|entry| entry.claim == Claim::Healthy);
    if let Some(index) =
        last_open.and_then(|last| steps[..=last].iter().position(|cases| !cases.iter().all(is_over)))
    {
        let (open, limit) =
            (Vec::from_iter(steps[index].iter().filter(|own| !is_over(own))), plan.steps[index].limit);
        let has_a_place = |case: &&&Case| {
            case.entry.is_some_and(|entry| matches!(entry.claim, Claim::Pending | Claim::Progressing))
        };
        let is_full = limit > 0 && open.iter().filter(has_a_place).count() >= limit;
        explained.step = Some(index + 1);
        explained.findings.extend(open.iter().filter_map(|case| in_turn(case, set, limit, is_full)));
    }
    for case in those(&plan.unmatched).iter().filter(|own| !own.is_done()) {
        let unmatched = || {
            case.sync_by_hand(case.says(
                State::Waiting,
                "is in no step, so the rollout never syncs it. Give it a label that a step selects.",
            ))
        };
        explained.findings.push(case.obstacle().unwrap_or_else(unmatched));
    }
}

/// `None` for an application that only queues behind others of its step.
fn in_turn(case: &Case, set: &Set, limit: usize, is_full: bool) -> Option<Finding> {
    let Some(entry) = case.entry else { return Some(case.soon("is about to join the rollout")) };
    if case.is_done() {
        // A sync that will end by itself may yet find the kind. An older controller starts one after another.
        let (is_syncing, retries) = (case.app.view.operation.is_some(), case.app.last.retry_limit);
        let finding = case.not_acknowledged(entry);
        let sequel = match retries {
            1.. if is_syncing => " Its sync will be retried.",
            0 if is_syncing && !entry.is_of_older_controller => " Its sync has not ended.",
            _ => return Some(finding),
        };
        return Some(Finding { state: State::Moving, message: finding.message + sequel, ..finding });
    }
    if let Some(obstacle) = case.obstacle() {
        return Some(obstacle);
    }
    let has_been_passed = matches!(entry.claim, Claim::Healthy | Claim::Progressing);
    if limit == 0 {
        return Some(
            case.sync_by_hand(
                case.says(State::Waiting, "waits for a person to sync it, since its step has maxUpdate 0.")
                    .hold(Hold::Gate),
            ),
        );
    }
    if has_been_passed {
        return Some(
            case.overlooked(entry)
                .unwrap_or_else(|| case.soon("is OutOfSync, and the set is about to notice")),
        );
    }
    if entry.claim == Claim::Waiting && is_full {
        return None;
    }
    let selecting =
        set.strategy.steps.iter().filter(|step| reference::step_selects(step, &case.app.view)).count();
    if entry.claim == Claim::Waiting
        && selecting > 1
        && entry.is_of_older_controller
        && case.idle() >= STALL_SECONDS
    {
        let finding = case
            .says(State::Stuck, "is selected by two steps, and the later one waits for the earlier.")
            .fault("overlapping-steps-deadlock");
        return Some(finding.advise("Make the steps select different applications, with `operator: NotIn` in a step that takes the rest."));
    }
    Some(
        case.shut_window()
            .or_else(|| case.lacks_its_project())
            .unwrap_or_else(|| case.soon("is about to be synced")),
    )
}
