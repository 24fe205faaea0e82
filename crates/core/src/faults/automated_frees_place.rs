//! An automated sync policy in the template lets a step exceed maxUpdate.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    limits::reset(case)
        .is_some_and(|reset| !reset.is_for_a_change && reset.from == &Claim::Pending && reset.count > 1)
});

pub const DUMP: InDump = Never(LOST_PLACE);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::AutomatedFreesPlace);
    }
}
