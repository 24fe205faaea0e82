//! A resource with Prune=false is listed as requiring pruning.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.read("requiresPruning").is_some_and(|got| *got == true)
        && readings::kept(case).any(|own| own.requires_pruning)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It matters only to a reader of the status, who is in no manifest.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::KeptResourceRequiresPruning);
    }
}
