//! Explains one ApplicationSet.

use std::collections::{HashMap, HashSet};

use rollcheck_argocd::Claim;
use rollcheck_core::dump::{App, Context, Finding, Id, Seen, Set, State};
use rollcheck_core::reference::Plan;

use super::application::{alone, obstacle};
use super::deletion::deletion;
use super::set_trouble::{doubt_of_set, dump_lacks, trouble_with_set};
use super::{AT_ONCE, commits, conditions, order, step, sync};
use crate::{Rollout, StepRow};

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
        // Its applications' deletions have ages of their own.
        Some(Set { deleted: Some(_), .. }) if !deleting.is_empty() => {}
        Some(Set { deleted: Some(since), .. }) => {
            let since = all.iter().map(Seen::last_change).fold(*since, std::cmp::max);
            rollout
                .findings
                .push(Finding::new(State::Moving, "The set is being deleted.").since(since, AT_ONCE))
        }
        Some(set) => {
            if rollout.strategy.steps.is_empty() {
                rollout.findings.extend(staying.iter().filter_map(alone));
                rollout
                    .findings
                    .extend(commits::behind(&Vec::from_iter(staying.iter().map(|seen| (None, *seen)))));
            } else {
                walk_steps(&staying, &mut rollout);
            }
            if let Some(trouble) = trouble_with_set(set, &all, context) {
                // What the applications seem to wait for means little until that is mended.
                rollout.findings.retain(|finding| finding.is_unsafe || finding.state == State::Stuck);
                rollout.findings.push(trouble);
            }
            rollout.findings.extend(doubt_of_set(set, &all, rollout.state()));
        }
    }
    rollout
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
    let late = Vec::from_iter(syncing.map(sync::running));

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

    // Whatever its step, an application may have an error, or only look done.
    let mut said = HashSet::<_>::from_iter(
        rollout
            .findings
            .iter()
            .filter(|finding| !finding.is_unsafe)
            .map(|finding| finding.application.clone()),
    );
    let errors = all.iter().filter_map(conditions::error);
    let is_news =
        |finding: &Finding| said.insert(finding.application.clone()) || finding.state == State::Stuck;
    let mut others = Vec::from_iter(late.into_iter().chain(errors).filter(is_news));
    let doubts = all.iter().filter(|seen| seen.is_done()).filter_map(conditions::doubt);
    others.extend(doubts.filter(|finding| said.insert(finding.application.clone())));
    let known = HashSet::<_>::from_iter(rollout.findings.iter().map(|finding| finding.message.clone()));
    rollout.findings.extend(others.into_iter().filter(|finding| !known.contains(&finding.message)));

    let placed = (1..)
        .zip(&steps)
        .flat_map(|(step, applications)| applications.iter().map(move |seen| (Some(step), *seen)));
    let unplaced = named(&plan.unmatched).into_iter().map(|seen| (None, seen));
    rollout.findings.extend(commits::behind(&Vec::from_iter(placed.chain(unplaced))));
}
