//! A rollout syncs an application that is being deleted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(unasked::NOT_WHILE_DELETED) && case.sync().is_some_and(|sync| sync.origin == Origin::Rollout)
});

pub const DUMP: InDump = Todo;

pub const SET: InSet = Never("It takes a person who deletes an application behind the set's back.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::DeletedApplicationSynced);
    }
}
