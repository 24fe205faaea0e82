//! An automated sync policy in the template lets a step exceed maxUpdate.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    limits::reset(case)
        .is_some_and(|reset| !reset.is_for_a_change && reset.from == &Claim::Pending && reset.count > 1)
});

pub const DUMP: InDump = Never(LOST_PLACE);

pub const SET: InSet = By(|set| set.by_app(|app| app.view.automated && set.is_limited(app)));

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[rstest]
    #[case(1, None)]
    #[case(5, Some("automated-frees-place"))]
    fn a_place_that_is_lost_with_no_change_is_known_only_if_the_status_spins(
        #[case] flips: usize,
        #[case] known: Option<&str>,
    ) {
        let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
        scene.sync("two").compare("two", "Synced", "Progressing");
        for _ in 0..flips {
            scene.claim("two", "Pending").claim("two", "Waiting");
        }
        assert_eq!(fault(&scene.deliver("one").healthy("two").finish()), known);
    }
}
