//! A surplus resource with Prune=false blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::differs_only_for(case, Excuse::KeptSurplus));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::KeptResourceBlocksStep);
    }
}
