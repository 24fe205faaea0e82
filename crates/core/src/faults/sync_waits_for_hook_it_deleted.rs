//! A sync waits for ever for a hook that it has deleted itself.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_own =
        |write: &Write| write.author == Author::Other && case.sync().is_some_and(|sync| sync.rv < write.rv);
    hangs::awaits_gone(case, |_, deletion| {
        deletion.marks.hook.is_some() && !deletion.has_expired && is_own(deletion)
    })
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It takes an apply that the cluster refuses, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::SyncWaitsForHookItDeleted);
    }
}
