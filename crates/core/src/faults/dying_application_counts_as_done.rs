//! A set goes on calling an application Healthy while it is being deleted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let view = &case.app.view;
    case.read_aspect(Aspect::Claim).is_some_and(|claim| claim == Claim::Healthy.as_str())
        && view.deleting
        && view.health != Health::Healthy
});

pub const DUMP: InDump = Never(AHEAD);

pub const SET: InSet = Never("It takes a person who deletes an application behind the set's back.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_is_not_being_deleted() {
        near_miss(
            FaultId::DyingApplicationCountsAsDone,
            "deletion-dying-application.3.4.3",
            views(|view| view.deleting = false),
        );
    }
}
