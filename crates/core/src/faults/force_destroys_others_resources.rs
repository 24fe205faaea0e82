//! A forced sync deletes a namespace, a CRD or a shared resource to make it anew.

use super::history::damage::{self, Act};
use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    damage::destruction(case).is_some_and(|destruction| {
        let Act::Replacement(sync) = destruction.act else { return false };
        let mut outputs = sync.sync_results.iter().filter_map(|result| result.output.as_ref());
        damage::is_forced(sync, &destruction.write.marks)
            || outputs.any(|output| {
                output.marks_of(destruction.key).is_some_and(|marks| damage::is_forced(sync, marks))
            })
    })
});

pub const DUMP: InDump = Never("A sync's result does not say that it deleted a resource before it made it.");

pub const SET: InSet = Never("Anyone who syncs can ask for force, whatever the set declares.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_sync_is_not_forced() {
        near_miss(
            FaultId::ForceDestroysOthersResources,
            "collateral-crd-forced.3.4.3",
            marks(|marks| marks.options.clear()),
        );
    }
}
