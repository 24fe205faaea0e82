//! Applications that a generator drops are deleted together despite deletionOrder Reverse.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| matches!(deletions::last_edit_of_its_set(case), Some(Verb::Apply | Verb::Patch)));

pub const DUMP: InDump = Never("The application that was deleted too early is in no dump once it has gone.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::DroppedApplicationsIgnoreReverseOrder);
    }
}
