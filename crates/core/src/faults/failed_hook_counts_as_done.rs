//! The next step starts although a PostSync hook has failed.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| order::is_taken_for_done(case) && order::has_failed_a_hook(case));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::FailedHookCountsAsDone);
    }
}
