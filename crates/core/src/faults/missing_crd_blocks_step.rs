//! A resource whose CRD is missing blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::differs_only_for(case, Excuse::MissingKind));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::MissingCrdBlocksStep);
    }
}
