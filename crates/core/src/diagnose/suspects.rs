//! Finds the applications whose state led to a violation. For most rules that is the one that it names.

use std::ops::Range;

use crate::check::progress;
use crate::faults::history::case::Case;
use crate::history::{Claim, Rule};
use crate::reference::Plan;
use crate::trace::{ApplicationHistory, Operation};

pub fn of<'a>(case: &Case<'a>) -> Vec<&'a ApplicationHistory> {
    let others = match case.violation.rule {
        Rule::Order if !case.is_overtaken() => case.place().map(|(plan, step)| laggards(case, &plan, step)),
        Rule::MaxUpdate => case.place().map(|(plan, step)| uncounted(case, &plan, step)),
        _ if case.breaks(progress::STARTS) => case.place().map(|(plan, step)| holders(case, &plan, step)),
        _ => None,
    };
    others.filter(|others| !others.is_empty()).unwrap_or_else(|| vec![case.named])
}

/// A case for each other application of these steps.
fn others<'a>(case: &Case<'a>, plan: &Plan, steps: Range<usize>) -> impl Iterator<Item = Case<'a>> {
    let names = plan.steps[steps].iter().flat_map(|step| &step.applications);
    let cases = names.filter_map(|name| Some(Case { app: case.then.applications.get(name)?, ..*case }));
    cases.filter(|other| !other.is_named())
}

/// The earlier applications that were not done with the change for which the sync was asked.
fn laggards<'a>(case: &Case<'a>, plan: &Plan, step: usize) -> Vec<&'a ApplicationHistory> {
    let lags =
        |other: &Case| other.generation_due() > 0 && other.app.done_with(other.generation_due()).is_none();
    others(case, plan, 0..step).filter(lags).map(|other| other.app).collect()
}

/// The applications in flight that the set did not count against the limit.
fn uncounted<'a>(case: &Case<'a>, plan: &Plan, step: usize) -> Vec<&'a ApplicationHistory> {
    let is_flying = |other: &Case| {
        let whole =
            other.app.operations.len().checked_sub(1).and_then(|last| other.all_syncs(other.app).get(last));
        let attempted = whole.map_or(0, Operation::attempted);
        attempted > 0 && other.app.finished_with(attempted).is_none()
    };
    let is_counted = |other: &Case| {
        let claims = other.claims_at_decision();
        !claims.is_empty() && claims.iter().all(|claim| matches!(claim, Claim::Pending | Claim::Progressing))
    };
    let (counted, uncounted): (Vec<_>, Vec<_>) =
        others(case, plan, step..step + 1).filter(is_flying).partition(is_counted);
    // If those that were counted fill the limit by themselves, the set had another limit in mind.
    uncounted.iter().filter(|_| counted.len() < plan.steps[step].limit).map(|other| other.app).collect()
}

/// The applications that are done and that the set still waits for, or else one that has a place and gets no sync.
fn holders<'a>(case: &Case<'a>, plan: &Plan, step: usize) -> Vec<&'a ApplicationHistory> {
    let is_limited = plan.steps[step].limit < plan.steps[step].applications.len();
    let until = step + usize::from(is_limited);
    let doubted = others(case, plan, 0..until)
        .filter(|other| case.then.is_done(other.app) && other.claim() != Some(&Claim::Healthy));
    let doubted = Vec::from_iter(doubted.map(|other| other.app));
    if !doubted.is_empty() || case.claim() != Some(&Claim::Waiting) {
        return doubted;
    }
    let has_a_place = |other: &Case| {
        case.then.rollout_state(other.app).needs_sync()
            && matches!(other.claim(), Some(Claim::Pending | Claim::Progressing))
    };
    others(case, plan, step..until).filter(has_a_place).map(|other| other.app).collect()
}
