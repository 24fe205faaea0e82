use super::scene::{SET, Scene, by, step};
use crate::history::Rule;

fn with_stray() -> Scene {
    let mut scene = Scene::rolling(&[step(&["dev"])]);
    scene.commit("B", &["stray"]).create("stray", Some(SET)).deliver("dev");
    scene
}

#[test]
fn an_unselected_application_is_left_alone() {
    with_stray().finish().assert_passes();
}

#[test]
fn the_rollout_may_not_sync_it() {
    with_stray().deliver("stray").finish().assert_breaks(Rule::Unmatched, "stray");
}

#[test]
fn a_person_may_sync_it() {
    with_stray().sync_as("stray", by("admin")).healthy("stray").finish().assert_passes();
}
