//! A later step that notices a commit first also syncs first.

use super::prelude::*;

/// The suspect is Healthy with the change before. A pass of the set that began before the suspect's refresh sees the
/// same, and then the next pass takes Healthy back.
pub const HISTORY: InHistory = By(|case| {
    let (app, due) = (case.app, case.generation_due());
    let is_taken_back = || {
        let lines = case.decision().start..case.evidence().end;
        case.past.transitions(case.name(), lines).first().is_some_and(|next| next.to == Some(&Claim::Waiting))
    };
    case.is(Rule::Order)
        && order::is_called_healthy(case)
        && app.view.is_compared()
        && app.operations.iter().all(|own| own.attempted() < due)
        && (app.compared < due || is_taken_back())
});

pub const DUMP: InDump = Never(AHEAD);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::LaterStepRefreshedFirst);
    }
}
