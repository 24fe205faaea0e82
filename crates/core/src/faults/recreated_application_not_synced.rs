//! A set keeps a deleted application's status for the new one of that name, and so never syncs it.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let Some(last) = case.app.operations.last() else { return false };
    let since = case.past.transitions(case.name(), last.at.line..case.evidence().end);
    stalls::is_overlooked(case)
        && stalls::is_a_replacement(case)
        && since.iter().all(|transition| transition.to.is_some())
});

pub const DUMP: InDump = By(|seen, symptom| {
    let is_of_an_earlier_one = seen.entry?.last_transition_time? <= seen.app.created;
    let words = "has never been synced, and its set still calls it Healthy, as it did an earlier application of that name.";
    (matches!(symptom, Symptom::NeverSynced) && is_of_an_earlier_one)
        .then(|| seen.needs_a_sync(State::Stuck, words))
});

pub const SET: InSet = Never("It takes a person who deletes an application behind the set's back.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_was_never_gone() {
        near_miss(
            FaultId::RecreatedApplicationNotSynced,
            "deletion-made-again.3.4.3",
            never_gone("Application"),
        );
    }
}
