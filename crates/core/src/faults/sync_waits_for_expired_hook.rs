//! A sync waits for ever for a hook Job that its time to live has removed.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| hangs::awaits_gone(case, |_, deletion| deletion.has_expired));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::SyncWaitsForExpiredHook);
    }
}
