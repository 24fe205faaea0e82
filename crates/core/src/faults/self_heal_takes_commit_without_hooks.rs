//! A commit that lands during a sync is applied by self-heal, without its hooks.

use super::prelude::*;

pub const HISTORY: InHistory =
    By(|case| case.breaks(RUNS_HOOKS) && case.sync().is_some_and(Operation::is_self_heal));

pub const DUMP: InDump = Never("A hook that never ran leaves no trace, and a dump has no manifests.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::SelfHealTakesCommitWithoutHooks);
    }
}
