//! Applications in no step raise the first step's percentage limit.

use super::prelude::*;

/// The number in flight is what the percentage gives if the applications in no step count as the first step's.
pub const HISTORY: InHistory = By(|case| {
    let Some((plan, 0)) = case.place().filter(|_| case.is(Rule::MaxUpdate) && case.is_named()) else {
        return false;
    };
    let max_update = case.step_specs().first().and_then(|spec| spec.max_update.as_deref());
    let listed = plan.unmatched.iter().filter(|name| case.then.claims.contains_key(*name)).count();
    let inflated = reference::limit(max_update, plan.steps[0].applications.len() + listed);
    // The violation cites the start of each application that is in flight.
    case.violation.lines.len() <= inflated && inflated > plan.steps[0].limit
});

pub const DUMP: InDump =
    Never("A dump can show too many syncs at once, but not how the set came to allow them.");

pub const SET: InSet = By(|set| {
    let is_percentage = set.spec.strategy.steps().first().is_some_and(|step| step.max_update.is_string());
    set.by_app(|app| is_percentage && app.step.is_none())
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_limit_is_a_number() {
        near_miss(
            FaultId::UnmatchedRaisePercentage,
            "limits-percentage-and-unmatched.3.4.3",
            sets(|set| set.strategy.steps[0].max_update = Some("1".into())),
        );
    }
}
