//! A RollingSync with no steps crashes the ApplicationSet controller.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.cited().any(|event| match event {
        Event::End { ending: Ending::Crashed { controller: Controller::ApplicationSet, log } } => {
            Message::NoStepsPanic.is_in(log)
        }
        _ => false,
    })
});

pub const DUMP: InDump = By(|seen, symptom| {
    let message = "The set has a RollingSync with no steps, which crashes the ApplicationSet controller.";
    (matches!(symptom, Symptom::NoSteps) && seen.may_have_older_controller()).then(|| {
        Finding::new(State::Stuck, message).advise("Give `rollingSync.steps` a step, or remove the strategy.")
    })
});

pub const SET: InSet =
    By(|set| (set.spec.strategy.is_rolling() && set.steps.is_empty()).then_some(Exposure::Spec));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_panic_is_elsewhere() {
        near_miss(FaultId::NoStepsCrashesController, "rollout-no-steps.2.12.3", |event| {
            event.edit_messages(|log| log.replace("ApplicationStatusProgress", "Other"))
        });
    }
}
