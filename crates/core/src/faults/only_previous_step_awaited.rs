//! A step waits only for the step directly before it.

use super::prelude::*;

/// The set knows that the suspect is not done, but the step just before the named application's is.
pub const HISTORY: InHistory = By(|case| {
    let claims = case.claims_at_decision();
    let is_healthy = |name: &String| case.past.claims(name, case.decision()).contains(&&Claim::Healthy);
    case.is(Rule::Order)
        && !case.is_named()
        && !claims.is_empty()
        && !claims.contains(&&Claim::Healthy)
        && case.place().is_some_and(|(plan, step)| {
            let before = plan.steps[..step].iter().rfind(|step| !step.applications.is_empty());
            before.is_some_and(|before| before.applications.iter().all(is_healthy))
        })
});

pub const DUMP: InDump = Never(AHEAD);

pub const SET: InSet = Todo;

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn near_miss() {
        recorded(FaultId::OnlyPreviousStepAwaited);
    }
}
