//! An application's prune or deletion takes its namespace or CRD, and so other applications' resources.

use super::history::damage;
use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    case.breaks(damage::SPARES_CONTENTS)
        && damage::destruction(case).is_some_and(|destruction| damage::is_routine(case, &destruction))
});

pub const DUMP: InDump = Never("A dump shows that resources are missing, but not what they went with.");

pub const SET: InSet =
    Never("The other application can be anywhere, and a set's exposure is read from that set alone.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_an_option_keeps_the_namespace() {
        near_miss(
            FaultId::NamespaceTakesOthersResources,
            "collateral-namespace-pruned.plain.3.4.3",
            marks(|marks| marks.options.push("Prune=false".into())),
        );
    }
}
