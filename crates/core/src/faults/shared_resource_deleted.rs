//! An application's prune or deletion takes a resource that another application declares.

use super::history::damage;
use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(damage::SPARES_SHARED)
        && damage::destruction(case).is_some_and(|destruction| damage::is_routine(case, &destruction))
});

pub const DUMP: InDump = Never("A dump shows that a resource is missing, but not who deleted it.");

pub const SET: InSet =
    Never("The other application can be anywhere, and a set's exposure is read from that set alone.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_an_option_keeps_the_resource() {
        near_miss(
            FaultId::SharedResourceDeleted,
            "collateral-shared-namespace.plain.3.4.3",
            marks(|marks| marks.options.push("Delete=false".into())),
        );
    }
}
