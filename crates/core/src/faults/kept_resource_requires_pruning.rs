//! A resource with Prune=false is listed as requiring pruning.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let is_the_flag =
        |probe: &Probe| matches!(probe, Probe::Field { path, .. } if path.contains("requiresPruning"));
    case.read(is_the_flag).is_some_and(|got| *got == true)
        && readings::kept_resources(case).any(|resource| resource.requires_pruning)
});

pub const DUMP: InDump =
    Never("It holds nothing by itself, and an Application does not list its resources' options.");

pub const SET: InSet = Never("It matters only to a reader of the status, who is in no manifest.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_surplus_is_not_protected() {
        near_miss(
            FaultId::KeptResourceRequiresPruning,
            "prune-requires-pruning-flag.3.4.3",
            marks(|marks| marks.options.clear()),
        );
    }
}
