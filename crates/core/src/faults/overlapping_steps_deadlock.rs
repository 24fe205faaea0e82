//! An application that two steps select waits for itself.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let steps = case.step_specs().iter().filter(|spec| reference::step_selects(spec, &case.app.view));
    stalls::is_due(case) && case.claim() == Some(&Claim::Waiting) && steps.count() > 1
});

pub const DUMP: InDump = Todo;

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
