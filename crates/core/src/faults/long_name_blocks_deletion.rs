//! An application with a long name and a deletion hook cannot be deleted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    deletions::is_held_by(case, |name| Finalizer::of(name) == Finalizer::DeletionHook)
        && case.name().len() > LABEL_LENGTH
        && case.app.view.reports(Message::LabelTooLong)
});

pub const DUMP: InDump = By(|seen, symptom| {
    let why = "its name is too long for the label of its deletion hook";
    let is_too_long = seen.name().len() > LABEL_LENGTH && seen.view.reports(Message::LabelTooLong);
    (matches!(symptom, Symptom::Deleting) && seen.app.has_deletion_hook() && is_too_long)
        .then(|| seen.needs_its_finalizers_removed(why))
});

pub const SET: InSet = By(|set| {
    set.by_object(|app, object| object.marks.is_deletion_hook() && app.view.name.len() > LABEL_LENGTH)
});

/// Kubernetes allows no longer value in a label.
const LABEL_LENGTH: usize = 63;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_no_label_was_refused() {
        near_miss(
            FaultId::LongNameBlocksDeletion,
            "deletion-long-name.3.3.6",
            views(|view| view.conditions.clear()),
        );
    }
}
