//! A RollingSync with an empty list of steps rewrites its status for ever.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let set = case.app.view.set.as_ref().and_then(|name| case.then.sets.get(name));
    loops::spins(case)
        && set.is_some_and(|set| set.has_empty_steps)
        && [Claim::Waiting, Claim::Healthy].into_iter().any(|claim| loops::repeats(case, Some(claim), None))
});

pub const DUMP: InDump = Never(ONE_MOMENT);

pub const SET: InSet = By(|set| set.spec.strategy.has_empty_steps().then_some(Exposure::Spec));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_has_no_rolling_sync() {
        near_miss(
            FaultId::NoStepsSpinsStatus,
            "rollout-empty-steps.3.4.3",
            sets(|set| set.has_empty_steps = false),
        );
    }
}
