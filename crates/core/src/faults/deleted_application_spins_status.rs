//! An application that is being deleted keeps entering and leaving the set's status.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    loops::spins(case) && case.app.view.deleting && loops::repeats(case, Some(Claim::Progressing), None)
});

pub const DUMP: InDump = Never(ONE_MOMENT);

pub const SET: InSet = Never("It depends on how long a deletion lasts, which no manifest says.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_is_not_being_deleted() {
        near_miss(
            FaultId::DeletedApplicationSpinsStatus,
            "deletion-reverse-elements-removed.3.4.3",
            views(|view| view.deleting = false),
        );
    }
}
