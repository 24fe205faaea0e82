//! A new application loses its place when it is first compared, and maxUpdate is exceeded.

use super::prelude::*;

pub const HISTORY: InHistory = By(limits::is_reset_before_its_first_sync);

pub const DUMP: InDump = Never(LOST_PLACE);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::FirstComparisonFreesPlace);
    }
}
