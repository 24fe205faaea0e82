//! A surplus resource with Prune=false blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::differs_only_for(case, Excuse::KeptSurplus));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_surplus_is_not_protected() {
        near_miss(
            FaultId::KeptResourceBlocksStep,
            "prune-rollout-prune-false.3.4.3",
            marks(|marks| marks.options.clear()),
        );
    }
}
