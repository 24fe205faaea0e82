//! Applications that a generator drops are deleted together despite deletionOrder Reverse.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| matches!(deletions::last_edit_of_its_set(case), Some(Verb::Apply | Verb::Patch)));

pub const DUMP: InDump = Never("The application that was deleted too early is in no dump once it has gone.");

pub const SET: InSet = By(|set| set.by_reverse_deletion());

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_was_deleted() {
        near_miss(
            FaultId::DroppedApplicationsIgnoreReverseOrder,
            "deletion-reverse-elements-removed.3.4.3",
            edits_of_sets(Verb::Delete),
        );
    }
}
