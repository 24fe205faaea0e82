//! A newer commit lets more applications update at once than maxUpdate allows.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| limits::reset(case).is_some_and(|reset| reset.is_for_a_change));

pub const DUMP: InDump = Never(LOST_PLACE);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::NewerCommitFreesPlace);
    }
}
