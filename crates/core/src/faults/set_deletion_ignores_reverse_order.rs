//! Deleting a set deletes an earlier step before a later one has gone.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| deletions::last_edit_of_its_set(case) == Some(Verb::Delete));

pub const DUMP: InDump = Never("The application that was deleted too early is in no dump once it has gone.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::SetDeletionIgnoresReverseOrder);
    }
}
