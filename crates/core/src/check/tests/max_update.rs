use rstest::rstest;

use super::scene::{SET, Scene, argocd, by, by_rollout, config, limited, synced};
use crate::history::{Application, Event, Rule, Set, Strategy, Verb};

fn three(max_update: &str) -> Scene {
    Scene::rolling(&[limited(&["a", "b", "c"], max_update)])
}

#[test]
fn one_after_another_passes() {
    three("1").deliver("a").deliver("b").deliver("c").finish().assert_passes();
}

#[rstest]
fn a_place_is_free_once_its_holder_is_done(#[values("2", "67%")] max_update: &str) {
    let mut scene = three(max_update);
    scene.sync("a").sync("b").healthy("a").deliver("c").healthy("b").finish().assert_passes();
}

#[rstest]
fn an_application_keeps_its_place_until_it_is_healthy(#[values("1", "66%", "1%")] max_update: &str) {
    let mut scene = three(max_update);
    scene.sync("a").compare("a", "Synced", "Progressing").deliver("b").healthy("a").deliver("c");
    scene.finish().assert_breaks(Rule::MaxUpdate, "b");
}

#[test]
fn flight_begins_with_the_request() {
    let mut scene = three("1");
    scene.sync("a").start("b", by_rollout()).healthy("a").write(&config("b"));
    scene.report("b", "Succeeded", &[synced(&config("b"))]).healthy("b").deliver("c");
    scene.finish().assert_breaks(Rule::MaxUpdate, "b");
}

#[test]
fn a_repeat_takes_no_place() {
    let mut scene = three("1");
    scene.deliver("a").start("a", by_rollout()).deliver("b");
    scene.report("a", "Succeeded", &[synced(&config("a"))]).deliver("c").finish().assert_passes();
}

#[test]
fn a_person_s_sync_takes_no_place() {
    let mut scene = three("1");
    scene.sync_as("a", by("admin")).deliver("b").healthy("a").deliver("c").finish().assert_passes();
}

#[test]
fn a_degraded_application_keeps_its_place() {
    three("1").sync("a").compare("a", "Synced", "Degraded").finish().assert_passes();

    let mut scene = three("1");
    scene.sync("a").compare("a", "Synced", "Degraded").deliver("b");
    scene.finish().assert_breaks(Rule::MaxUpdate, "b");
}

#[test]
fn a_newer_commit_frees_the_place_of_a_degraded_application() {
    let mut scene = three("1");
    scene.sync("a").compare("a", "Synced", "Degraded").announce("B", &["a", "b", "c"]);
    scene.deliver("b").deliver("a").deliver("c").finish().assert_passes();
}

#[rstest]
fn an_application_that_leaves_the_step_gives_up_its_place(
    #[values("deleted", "relabelled", "stays")] fate: &str,
    #[values(true, false)] is_seen_first: bool,
) {
    let mut scene = three("1");
    scene.sync("a").compare("a", "Synced", "Progressing").edit(&argocd("ApplicationSet", SET), Verb::Patch);
    let leave = |view: &mut Application| match fate {
        "deleted" => view.deleting = true,
        "relabelled" => view.labels.clear(),
        _ => {}
    };
    if is_seen_first {
        scene.update("a", leave);
    }
    scene.start("b", by_rollout()).update("a", leave).write(&config("b"));
    scene.report("b", "Succeeded", &[synced(&config("b"))]).healthy("b").healthy("a").deliver("c");
    if fate == "deleted" {
        scene.gone(&argocd("Application", "a"));
    }
    match fate {
        "stays" => scene.finish().assert_breaks(Rule::MaxUpdate, "b"),
        _ => scene.finish().assert_passes(),
    }
}

#[test]
fn the_rollout_may_not_open_a_manual_gate() {
    three("0").deliver("a").finish().assert_breaks(Rule::MaxUpdate, "a");
}

#[test]
fn the_limit_is_the_one_that_stood_when_the_sync_began() {
    let judged = |then: &str, later: &str| {
        let mut scene = three(then);
        scene
            .sync("a")
            .sync("b")
            .healthy("a")
            .healthy("b")
            .deliver("c")
            .write(&argocd("ApplicationSet", SET));
        let strategy = Strategy { steps: vec![limited(&["a", "b", "c"], later)], reverse_deletion: false };
        scene.push(Event::Set(Set { name: SET.into(), strategy, ..Set::default() })).finish()
    };
    judged("2", "1").assert_passes();
    judged("1", "2").assert_breaks(Rule::MaxUpdate, "b");
}
