//! The CLI reports a failed sync when a surplus resource has Prune=false.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    readings::has_failed_saying(case, Message::RequiresPruning)
        && readings::kept_resources(case).next().is_some()
});

pub const DUMP: InDump = Never("The CLI's exit code is in no object.");

pub const SET: InSet = Never("It depends on what a pipeline runs, which is in no manifest.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_surplus_is_not_protected() {
        near_miss(
            FaultId::CliFailsOnKeptResource,
            "prune-cli-prune-false.2.12.3",
            marks(|marks| marks.options.clear()),
        );
    }
}
