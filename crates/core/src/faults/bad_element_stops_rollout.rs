//! One element that the template cannot render stops the rollout of all the others.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let error = case.app.view.set.as_ref().and_then(|name| case.then.error_of_set(name));
    case.breaks(progress::STARTS) && error.is_some_and(|error| Message::BadTemplate.is_in(error))
});

pub const DUMP: InDump = By(|_, symptom| {
    let Symptom::SetError(error) = symptom else { return None };
    Message::BadTemplate.is_in(error).then(|| {
        Finding::new(
            State::Stuck,
            format!("The set cannot render one of its elements, and so syncs none: {error}"),
        )
        .advise("Give every element what the template uses, or take that element out.")
    })
});

pub const SET: InSet =
    Never("A set that cannot be rendered is an error of its own, and has no applications to look at.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_has_no_error() {
        near_miss(
            FaultId::BadElementStopsRollout,
            "change-one-bad-element.3.4.3",
            sets(|set| set.error = None),
        );
    }
}
