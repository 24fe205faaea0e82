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
        && app.operations.iter().all(|sync| sync.attempted() < due)
        && (app.compared < due || is_taken_back())
});

pub const DUMP: InDump = Never(AHEAD);

pub const SET: InSet = By(|set| set.common_from(2));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[rstest]
    #[case("Healthy", Some("later-step-refreshed-first"))]
    #[case("Waiting", None)]
    fn an_application_that_is_not_refreshed_is_known_only_if_its_set_calls_it_healthy(
        #[case] claim: &str,
        #[case] known: Option<&str>,
    ) {
        let mut scene = Scene::dev_then_prod();
        scene.deliver("dev").deliver("prod").claim("dev", claim).commit("B", &["dev", "prod"]);
        assert_eq!(
            fault(&scene.compare("prod", "OutOfSync", "Healthy").deliver("prod").deliver("dev").finish()),
            known
        );
    }

    #[rstest]
    #[case::a_pass_late("Healthy", "Waiting", Some("later-step-refreshed-first"))]
    #[case::overlooked("Healthy", "Healthy", None)]
    #[case::ignored("Waiting", "Waiting", None)]
    fn a_refresh_that_the_set_notices_late(
        #[case] at_the_grant: &str,
        #[case] next: &str,
        #[case] known: Option<&str>,
    ) {
        let mut scene = Scene::second_commit();
        scene.claim("dev", at_the_grant).claim("prod", "Pending").start("prod", by_rollout());
        scene.claim("dev", next).write(&config("prod")).report(
            "prod",
            "Succeeded",
            &[synced(&config("prod"))],
        );
        assert_eq!(fault(&scene.healthy("prod").deliver("dev").finish()), known);
    }
}
