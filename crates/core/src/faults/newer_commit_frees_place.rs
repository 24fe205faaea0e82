//! A newer commit lets more applications update at once than maxUpdate allows.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| limits::reset(case).is_some_and(|reset| reset.is_for_a_change));

pub const DUMP: InDump = Never(LOST_PLACE);

pub const SET: InSet = By(|set| set.by_limit());

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[rstest]
    #[case("Waiting", Some("newer-commit-frees-place"))]
    #[case("Progressing", None)]
    fn a_newer_commit_frees_a_place_only_if_the_set_stops_counting_it(
        #[case] claim: &str,
        #[case] known: Option<&str>,
    ) {
        let mut scene = Scene::rolling(&[limited(&["one", "two", "three"], "2")]);
        scene
            .deliver("one")
            .deliver("two")
            .sync("three")
            .compare("three", "Synced", "Progressing")
            .claim("three", "Progressing");
        scene.commit("B", &["one", "two", "three"]).compare("three", "OutOfSync", "Progressing");
        scene
            .compare("one", "OutOfSync", "Healthy")
            .compare("two", "OutOfSync", "Healthy")
            .claim("three", claim);
        scene.sync("two").compare("two", "Synced", "Progressing").claim("two", "Progressing");
        assert_eq!(fault(&scene.deliver("one").healthy("two").deliver("three").finish()), known);
    }

    #[test]
    fn a_place_is_freed_in_the_same_way_if_the_running_sync_takes_the_newer_commit() {
        let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
        scene
            .claim("two", "Pending")
            .start("two", by_rollout())
            .announce("B", &["one", "two"])
            .claim("two", "Waiting");
        scene.write(&config("two")).report("two", "Running", &[synced(&config("two"))]).deliver("one");
        let judgement = scene.report("two", "Succeeded", &[synced(&config("two"))]).healthy("two").finish();
        assert_eq!(fault(&judgement), Some("newer-commit-frees-place"));
    }
}
