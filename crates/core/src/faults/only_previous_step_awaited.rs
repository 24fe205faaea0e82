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

pub const SET: InSet = By(|set| set.common_from(3));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[rstest]
    #[case("Healthy", Some("only-previous-step-awaited"))]
    #[case("Waiting", None)]
    fn a_step_is_skipped_only_if_the_set_calls_the_one_between_healthy(
        #[case] claim: &str,
        #[case] known: Option<&str>,
    ) {
        let mut scene = Scene::rolling(&[step(&["dev"]), step(&["qa"]), step(&["prod"])]);
        scene.deliver("dev").deliver("qa").deliver("prod").announce("B", &["dev", "prod"]);
        scene.claim("dev", "Waiting").claim("qa", claim);
        assert_eq!(fault(&scene.deliver("prod").deliver("dev").finish()), known);
    }
}
