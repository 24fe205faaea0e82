use rstest::rstest;

use super::scene::{SET, Scene, step};
use crate::check::Judgement;
use crate::history::{Event, Fate, Purpose, Rule, Set, Strategy};
use crate::trace::Trace;

fn prod_is_due() -> Scene {
    let mut scene = Scene::second_commit();
    scene.deliver("dev");
    scene
}

fn witness(scene: &mut Scene, count: u32, millis_each: u64) -> &mut Scene {
    (0..count).fold(scene, |scene, _| scene.wait(millis_each).push(Event::Witnessed))
}

fn nudge(scene: &mut Scene) -> &mut Scene {
    scene.push(Event::BarrierBegan { purpose: Purpose::Nudge })
}

fn deliver_prod(scene: &mut Scene) -> Judgement {
    scene.deliver("prod").push(Event::BarrierEnded).finish()
}

#[test]
fn a_set_that_only_our_refresh_woke_breaks_progress() {
    let judgement = deliver_prod(nudge(witness(&mut prod_is_due(), 3, 1_000)));
    judgement.assert_breaks(Rule::Progress, "prod");
    assert!(judgement.violations[0].message.contains("refreshed its set") && judgement.nudged.is_empty());
}

#[rstest]
#[case::a_slow_machine(0, 0)]
#[case::too_few_answers(2, 30_000)]
#[case::too_short_a_span(5, 200)]
fn a_silence_alone_shows_nothing(#[case] count: u32, #[case] millis_each: u64) {
    let mut scene = prod_is_due();
    let judgement = deliver_prod(nudge(witness(&mut scene, count, millis_each).wait(60_000)));
    judgement.assert_passes();
    assert!(judgement.nudged.is_empty());
}

#[test]
fn a_set_that_polls_gets_a_note() {
    let mut scene = prod_is_due();
    let strategy = Strategy { steps: vec![step(&["dev"]), step(&["prod"])], reverse_deletion: false };
    scene.push(Event::Set(Set { name: SET.into(), strategy, polls: true, ..Set::default() }));
    let judgement = deliver_prod(nudge(witness(&mut scene, 3, 1_000)));
    judgement.assert_passes();
    assert_eq!(judgement.nudged, ["prod"]);
}

#[test]
fn a_commit_that_only_our_refresh_showed_gets_a_note() {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").deliver("prod").commit("C", &["dev"]);
    nudge(witness(&mut scene, 3, 1_000)).compare("dev", "OutOfSync", "Healthy").healthy("prod");
    let judgement = scene.deliver("dev").push(Event::BarrierEnded).finish();
    judgement.assert_passes();
    assert_eq!(judgement.nudged, ["dev"]);
}

#[test]
fn a_set_that_moves_by_itself_or_after_an_act_is_not_blamed() {
    witness(&mut prod_is_due(), 3, 1_000).deliver("prod").finish().assert_passes();
    let release = Event::Decide { target: "dev".into(), fate: Fate::Release };
    deliver_prod(nudge(witness(&mut prod_is_due(), 3, 1_000)).push(release)).assert_passes();
}

#[test]
fn a_witness_is_wanted_once_and_only_while_something_is_due() {
    let wants = |scene: &mut Scene| Trace::of(&scene.history).wants_witness();
    assert!(wants(&mut prod_is_due()) && wants(witness(&mut prod_is_due(), 2, 2_000)));
    assert!(!wants(witness(&mut prod_is_due(), 3, 1_000)) && !wants(prod_is_due().rounds(1, 100)));
    assert!(!wants(prod_is_due().deliver("prod")));
}
