//! An application with nothing to sync stays Pending and blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    stalls::holds_though_synced(case)
        && case.claim() == Some(&Claim::Pending)
        && case.app.operations.is_empty()
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::EmptyApplicationBlocksStep);
    }
}
