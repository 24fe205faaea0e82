//! An application that two steps select waits for itself.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let steps = case.step_specs().iter().filter(|spec| reference::step_selects(spec, &case.app.view));
    stalls::is_due(case) && case.claim() == Some(&Claim::Waiting) && steps.count() > 1
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::LeftWaiting(strategy) = symptom else { return None };
    let selecting = strategy.steps.iter().filter(|step| reference::step_selects(step, seen.view));
    let words = "is selected by two steps, and the later one waits for the earlier.";
    let advice =
        "Make the steps select different applications, with `operator: NotIn` in a step that takes the rest.";
    (selecting.count() > 1 && seen.may_have_older_controller())
        .then(|| seen.says(State::Stuck, words).cause(Cause::OverlappingSteps).advise(advice))
});

pub const SET: InSet = By(|set| {
    set.by_app(|app| {
        set.selectors.iter().filter(|step| crate::reference::step_selects(step, app.view)).count() > 1
    })
});

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_only_one_step_selects_the_application() {
        near_miss(
            FaultId::OverlappingStepsDeadlock,
            "selectors-two-steps.3.1.9",
            sets(|set| set.strategy.steps.truncate(1)),
        );
    }
}
