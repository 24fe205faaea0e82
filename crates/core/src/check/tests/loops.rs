use rstest::rstest;

use super::scene::{Scene, by_auto_sync, by_rollout, config, outcome, synced};
use crate::check::Judgement;
use crate::history::{AutoSync, Event, Purpose, Request, Rule};
use crate::trace::Trace;

/// Does `deed` in each of `rounds` barrier rounds of a second, and ends.
fn repeating(mut scene: Scene, rounds: usize, deed: impl Fn(&mut Scene)) -> Judgement {
    for _ in 0..rounds {
        deed(scene.push(Event::BarrierBegan { purpose: Purpose::Nudge }).wait(1_000));
        scene.push(Event::BarrierEnded);
    }
    scene.finish_after(0, 0)
}

fn rolled_out() -> Scene {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod");
    scene
}

fn resync(scene: &mut Scene) {
    scene.start("prod", by_rollout()).report("prod", "Succeeded", &[synced(&config("prod"))]);
}

#[test]
fn syncs_that_go_on_are_a_loop() {
    let judgement = repeating(rolled_out(), 6, resync);
    judgement.assert_breaks(Rule::Loop, "prod");
    assert!(judgement.violations[0].message.contains("7 times"), "{judgement:#?}");
}

#[test]
fn syncs_that_stop_are_none() {
    let mut scene = rolled_out();
    (0..9).for_each(|_| resync(scene.wait(1_000)));
    scene.finish().assert_passes();
}

#[test]
fn failing_syncs_that_go_on_are_a_loop_and_no_stall() {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev");
    let fail = |scene: &mut Scene| {
        scene.start("prod", by_rollout()).report(
            "prod",
            "Failed",
            &[outcome(&config("prod"), "SyncFailed", "Failed")],
        );
    };
    repeating(scene, 7, fail).assert_breaks(Rule::Loop, "prod");
}

#[rstest]
#[case::claim(|scene: &mut Scene| _ = scene.claim("prod", "Waiting").claim("prod", "Healthy"), "the set changes")]
#[case::health(|scene: &mut Scene| _ = scene.compare("prod", "Synced", "Progressing").healthy("prod"), "flips")]
fn a_status_that_flips_is_a_loop(#[case] flip: fn(&mut Scene), #[case] words: &str) {
    let judgement = repeating(rolled_out(), 6, flip);
    judgement.assert_breaks(Rule::Loop, "prod");
    assert!(judgement.violations[0].message.contains(words));
    repeating(rolled_out(), 3, flip).assert_passes();
}

#[test]
fn an_object_that_always_gets_new_content_is_a_loop() {
    let rewrite = |scene: &mut Scene| {
        scene.write_with(&config("prod"), |object| object.manager = Some("kube-controller-manager".into()));
    };
    repeating(rolled_out(), 20, rewrite).assert_breaks(Rule::Loop, "prod");
}

#[test]
fn self_heal_that_never_heals_is_a_loop() {
    let mut scene = Scene::automated(AutoSync { self_heal: true, ..AutoSync::default() });
    scene.compare("app", "OutOfSync", "Healthy");
    for _ in 0..3 {
        scene.start("app", Request { partial: true, ..by_auto_sync() }).report(
            "app",
            "Succeeded",
            &[synced(&config("app"))],
        );
    }
    scene.finish().assert_breaks(Rule::Loop, "app");
}

#[test]
fn one_round_does_not_show_that_a_self_heal_has_lasted() {
    let is_decided = |scene: &mut Scene, rounds| Trace::of(&scene.rounds(rounds, 1_500).history).is_decided();
    let mut scene = Scene::automated(AutoSync { self_heal: true, ..AutoSync::default() });
    assert!(is_decided(&mut scene, 1));
    scene.compare("app", "OutOfSync", "Healthy").start("app", Request { partial: true, ..by_auto_sync() });
    scene.report("app", "Succeeded", &[synced(&config("app"))]).healthy("app");
    assert!(!is_decided(&mut scene, 1));
    assert!(is_decided(&mut scene, 2));
    // Argo CD has yet to report this change.
    scene.write_with(&config("app"), |object| object.finalizers.push("example.com/own".into()));
    assert!(!is_decided(&mut scene, 3));
    assert!(is_decided(&mut scene, 5));
}
