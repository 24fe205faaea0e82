//! The reference's view of a rollout, made coarse enough to count.

use std::collections::BTreeSet;

use crate::history::History;
use crate::reference::{self, Plan, Standing, Step};
use crate::trace::Trace;

/// In words, as the coverage report shows it.
pub type State = String;

pub fn of(plan: &Plan, standing: impl Fn(&str) -> Standing) -> State {
    let Some((index, _)) = reference::next(plan, &standing) else { return "every step is done".to_owned() };
    let words = |steps: &[Step]| {
        let all = steps.iter().flat_map(|step| &step.applications).map(|name| word(standing(name)));
        Vec::from_iter(BTreeSet::from_iter(all)).join(", ")
    };
    let step = &plan.steps[index];
    let place = if index == 0 { "first" } else { "later" };
    let limit = match step.limit {
        0 => " manual",
        limit if limit < step.applications.len() => " limited",
        _ => "",
    };
    let mut behind = plan.steps[index + 1..].iter().flat_map(|step| &step.applications);
    let queue = if behind.any(|name| standing(name) != Standing::Done) { "; others wait" } else { "" };
    format!("a {place}{limit} step: {}{queue}", words(&plan.steps[index..=index]))
}

pub fn word(standing: Standing) -> &'static str {
    match standing {
        Standing::Done => "done",
        Standing::InFlight => "in flight",
        Standing::Failed => "failed",
        Standing::Wanting => "wanting",
        Standing::Superseded => "superseded",
        Standing::Barred => "barred",
    }
}

/// Every state that a run went through.
pub fn reached(history: &History) -> BTreeSet<State> {
    let (mut trace, mut states) = (Trace::new(history.header.clone()), BTreeSet::new());
    for (line, record) in &history.records {
        trace.push(*line, record);
        let standing = |name: &str| {
            trace.applications.get(name).map_or(Standing::Barred, |course| trace.standing(course))
        };
        states.extend(trace.rollouts().values().map(|rollout| of(&rollout.plan, standing)));
    }
    states
}
