//! A rollout's sync starts with the last sync's results and skips what they list.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| syncs::inherited(case).is_some_and(|from| !from.request.partial));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::SyncInheritsLastResult);
    }
}
