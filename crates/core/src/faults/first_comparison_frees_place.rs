//! A new application loses its place when it is first compared, and maxUpdate is exceeded.

use super::prelude::*;

pub const HISTORY: InHistory = By(limits::is_reset_before_its_first_sync);

pub const DUMP: InDump = Never(LOST_PLACE);

pub const SET: InSet = By(|set| set.by_limit());

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_had_got_to_progressing() {
        near_miss(
            FaultId::FirstComparisonFreesPlace,
            "limits-created-together.3.1.9",
            claims(Claim::Pending, Claim::Progressing),
        );
    }
}
