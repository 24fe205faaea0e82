//! A commit that lands during a rollout reaches a later step first.

use super::prelude::*;

/// A sync that names no revision applies a change that came after the set had let it start.
pub const HISTORY: InHistory = By(|case| match case.violation.rule {
    Rule::Order => {
        let is_late = |sync: &Operation| {
            order::takes_a_newer_change(sync) || !sync.request.pinned && case.is_overtaken()
        };
        case.is_named() && case.sync().is_some_and(is_late)
    }
    Rule::MaxUpdate => {
        order::is_called_healthy(case) && order::running(case).is_some_and(order::takes_a_newer_change)
    }
    _ => false,
});

pub const DUMP: InDump = Never(AHEAD);

pub const SET: InSet = By(|set| set.common_from(2));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[rstest]
    #[case(true, Some("newer-commit-rides-along"))]
    #[case(false, None)]
    fn a_sync_that_was_granted_before_a_commit_rides_along(
        #[case] is_before: bool,
        #[case] known: Option<&str>,
    ) {
        let mut scene = Scene::dev_then_prod();
        scene.deliver("dev").deliver("prod");
        if is_before {
            scene.claim("prod", "Pending").announce("B", &["dev", "prod"]);
        } else {
            scene.announce("B", &["dev", "prod"]).claim("prod", "Pending");
        }
        assert_eq!(fault(&scene.deliver("prod").deliver("dev").finish()), known);
    }

    #[test]
    fn a_repeated_sync_that_takes_an_unnoticed_commit_past_the_limit_rides_along() {
        let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
        scene.deliver("two").start("two", by_rollout()).claim("two", "Healthy").commit("B", &["one", "two"]);
        scene.start("one", by_rollout());
        for name in ["two", "one"] {
            scene.write(&config(name)).report(name, "Succeeded", &[synced(&config(name))]);
        }
        assert_eq!(fault(&scene.healthy("one").healthy("two").finish()), Some("newer-commit-rides-along"));
    }
}
