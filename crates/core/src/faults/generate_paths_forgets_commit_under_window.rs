//! With manifest-generate-paths, a commit made under a deny window is never synced.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::access_at_narrowed_commit(case) == Some(Access::Shut));

pub const DUMP: InDump = Never("A dump does not say whether a window was shut when the commit came.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::GeneratePathsForgetsCommitUnderWindow);
    }
}
