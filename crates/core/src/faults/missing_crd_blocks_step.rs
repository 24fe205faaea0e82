//! A resource whose CRD is missing blocks the next step.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| stalls::differs_only_for(case, Excuse::MissingKind));

pub const DUMP: InDump = Todo;

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_set_calls_the_application_healthy() {
        near_miss(FaultId::MissingCrdBlocksStep, "health-missing-crd.3.4.3", |event| {
            if let Event::Claim { status, .. } = event {
                *status = Some(Claim::Healthy)
            }
        });
    }
}
