//! With manifest-generate-paths, auto-sync misses commits to an undeclared repository.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::access_at_narrowed_commit(case) == Some(Access::Open));

pub const DUMP: InDump = Never("A dump does not say whether the commit touched the annotation's paths.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::GeneratePathsHidesCommit);
    }
}
