//! Deleting a set deletes an earlier step before a later one has gone.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| deletions::last_edit_of_its_set(case) == Some(Verb::Delete));

pub const DUMP: InDump = Never("The application that was deleted too early is in no dump once it has gone.");

pub const SET: InSet = By(|set| set.by_reverse_deletion());

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_was_only_edited() {
        near_miss(
            FaultId::SetDeletionIgnoresReverseOrder,
            "deletion-reverse.3.4.3",
            edits_of_sets(Verb::Patch),
        );
    }
}
