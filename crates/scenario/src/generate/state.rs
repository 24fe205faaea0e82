//! The reference's view of a rollout, made coarse enough to count.

use std::collections::BTreeSet;

use rollcheck_core::history::History;
use rollcheck_core::reference::{self, Plan, RolloutState};
use rollcheck_core::trace::Trace;

/// In words, as the coverage report shows it.
pub type State = String;

pub fn of(plan: &Plan, rollout_state: impl Fn(&str) -> RolloutState) -> State {
    let Some((index, _)) = reference::next(plan, &rollout_state) else {
        return "every step is done".to_owned();
    };
    let step = &plan.steps[index];
    let words = BTreeSet::from_iter(step.applications.iter().map(|name| rollout_state(name).to_string()));
    let place = if index == 0 { "first" } else { "later" };
    let limit = match step.limit {
        0 => " manual",
        limit if limit < step.applications.len() => " limited",
        _ => "",
    };
    let mut behind = plan.steps[index + 1..].iter().flat_map(|step| &step.applications);
    let queue =
        if behind.any(|name| rollout_state(name) != RolloutState::Done) { "; others wait" } else { "" };
    format!("a {place}{limit} step: {}{queue}", Vec::from_iter(words).join(", "))
}

/// Every state that a run went through.
pub fn reached(history: &History) -> BTreeSet<State> {
    let (mut trace, mut states) = (Trace::new(history.header.clone()), BTreeSet::new());
    for (line, record) in &history.records {
        trace.push(*line, record);
        let rollout_state = |name: &str| {
            trace.applications.get(name).map_or(RolloutState::Blocked, |app| trace.rollout_state(app))
        };
        states.extend(trace.rollouts().values().map(|rollout| of(&rollout.plan, rollout_state)));
    }
    states
}
