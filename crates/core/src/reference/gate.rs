//! The gate between steps: which applications a correct rollout starts now.

use super::{Plan, RolloutState};

/// The first step that is not done, and those of its applications that should start now.
pub fn next(plan: &Plan, rollout_state: impl Fn(&str) -> RolloutState) -> Option<(usize, Vec<&str>)> {
    let (index, step) = (0..)
        .zip(&plan.steps)
        .find(|(_, step)| step.applications.iter().any(|name| rollout_state(name) != RolloutState::Done))?;
    let rollout_states: Vec<_> =
        step.applications.iter().map(|name| (name.as_str(), rollout_state(name))).collect();
    let those = |wanted: RolloutState| {
        rollout_states.iter().filter(move |(_, state)| *state == wanted).map(|(name, _)| *name)
    };

    let taken = those(RolloutState::InFlight).count() + those(RolloutState::Failed).count();
    let free = step.limit.saturating_sub(taken);
    let in_turn = [RolloutState::Superseded, RolloutState::NeedsResync, RolloutState::NeedsSync];
    Some((index, in_turn.into_iter().flat_map(those).take(free).collect()))
}
