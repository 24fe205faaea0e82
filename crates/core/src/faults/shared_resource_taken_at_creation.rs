//! A new application's first sync takes a resource despite FailOnSharedResource.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    // Argo CD looks for the warning that a comparison leaves, and there had been none yet.
    case.breaks(unasked::writes::NOT_SHARED) && case.sync().is_some_and(|sync| sync.aimed_at == 0)
});

pub const DUMP: InDump = Never("A dump does not say who owned a resource before the sync.");

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::SharedResourceTakenAtCreation);
    }
}
