use rstest::rstest;

use super::scene::{Scene, argocd, by, by_rollout, config, step, synced};
use crate::history::{Event, Request, Rule, Set, Strategy, Verb};

#[test]
fn steps_in_order_pass() {
    Scene::second_commit().deliver("dev").deliver("prod").finish().assert_passes();
}

#[test]
fn a_later_step_that_goes_first_is_cited_by_request_write_and_listing() {
    let mut scene = Scene::second_commit();
    let request = scene.line() + 1;
    let judgement = scene.deliver("prod").deliver("dev").finish();

    judgement.assert_breaks(Rule::Order, "prod");
    assert_eq!(judgement.violations[0].lines, [request, request + 2, request + 3]);
    assert!(judgement.violations[0].message.starts_with("prod (step 2) applied commit B"));
}

#[test]
fn a_step_waits_for_every_application_of_the_one_before() {
    let mut scene = Scene::rolling(&[step(&["dev", "qa"]), step(&["prod"])]);
    scene.deliver("dev").deliver("prod").deliver("qa").finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_person_may_sync_out_of_order() {
    let mut scene = Scene::second_commit();
    scene.sync_as("prod", by("admin")).healthy("prod").deliver("dev").finish().assert_passes();
}

#[test]
fn the_reference_controller_is_held_to_the_same_order() {
    let mut scene = Scene::second_commit();
    scene.sync_as("prod", by("rollcheck-reference")).healthy("prod").deliver("dev");
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_listing_without_a_write_is_no_apply() {
    let mut scene = Scene::second_commit();
    scene.start("prod", by_rollout()).report("prod", "Succeeded", &[synced(&config("prod"))]);
    // It breaks only the rule that a sync applies its change.
    scene.deliver("dev").deliver("prod").finish().assert_breaks(Rule::Hooks, "prod");
}

#[test]
fn the_harness_s_own_write_confirms_no_listing() {
    let (mut scene, key) = (Scene::second_commit(), config("prod"));
    scene.start("prod", by_rollout()).edit(&key, Verb::Patch).write(&key);
    scene
        .report("prod", "Succeeded", &[synced(&key)])
        .deliver("dev")
        .deliver("prod")
        .finish()
        .assert_passes();
}

#[test]
fn an_apply_is_dated_by_its_write_however_late_the_listing() {
    let (mut scene, key) = (Scene::second_commit(), config("prod"));
    scene.sync("dev").start("prod", by_rollout()).write(&key).healthy("dev");
    scene
        .report("prod", "Succeeded", &[synced(&key)])
        .healthy("prod")
        .finish()
        .assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_write_that_its_sync_never_lists_is_an_apply() {
    let mut scene = Scene::second_commit();
    scene.start("prod", by_rollout()).write(&config("prod")).report("prod", "Succeeded", &[]).healthy("prod");
    scene.deliver("dev").finish().assert_breaks(Rule::Order, "prod");
}

#[rstest]
#[case::marked_automated(Request { automated: true, ..by("") })]
#[case::another_name(by("someone"))]
fn a_sync_that_the_scenario_did_not_ask_for_is_held_to_the_order(#[case] request: Request) {
    let mut scene = Scene::second_commit();
    let judgement = scene.sync_as("prod", request).healthy("prod").deliver("dev").finish();
    assert!(judgement.broken().contains(&(Rule::Order, Some("prod"))));
}

#[test]
fn a_person_s_sync_of_a_part_does_not_open_the_step_for_the_rest() {
    let mut scene = Scene::second_commit();
    scene.sync_as("prod", Request { partial: true, ..by("admin") }).deliver("prod").deliver("dev");
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_strategy_that_changes_later_with_no_edit_does_not_hide_an_overtaking() {
    let mut scene = Scene::second_commit();
    let strategy = Strategy { steps: vec![step(&["dev", "prod"])], reverse_deletion: false };
    scene.deliver("prod").deliver("dev").write(&argocd("ApplicationSet", "web"));
    scene.push(Event::Set(Set { name: "web".into(), strategy, ..Set::default() }));
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn an_earlier_step_need_not_stay_done() {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").compare("dev", "Synced", "Degraded").deliver("prod").finish().assert_passes();
}

#[test]
fn a_sync_that_picks_up_a_newer_commit_overtakes() {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").announce("C", &["dev", "prod"]).deliver("prod").deliver("dev");
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn an_untouched_application_need_not_see_the_change() {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod").announce("B", &["prod"]).deliver("prod").finish().assert_passes();
}

#[test]
fn an_untouched_application_must_be_done_with_the_last_change_that_touched_it() {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod");
    scene.announce("B", &["dev"]).sync("dev").compare("dev", "Synced", "Progressing");
    scene.announce("C", &["prod"]).deliver("prod").healthy("dev").finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn repairing_drift_is_no_change() {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod");
    scene.compare("dev", "OutOfSync", "Healthy").compare("prod", "OutOfSync", "Healthy");
    scene.deliver("prod").deliver("dev").finish().assert_passes();
}

#[test]
fn the_set_s_claim_of_health_opens_no_step() {
    let mut scene = Scene::second_commit();
    scene.claim("dev", "Healthy").deliver("prod").deliver("dev").finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn orphaning_an_application_later_does_not_hide_its_overtaking() {
    let (mut scene, set) = (Scene::second_commit(), argocd("ApplicationSet", "web"));
    scene.deliver("prod").deliver("dev").edit(&set, Verb::Delete).gone(&set);
    scene.update("dev", |view| view.set = None).update("prod", |view| view.set = None);
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn an_application_that_moves_to_a_shorter_set_is_judged_by_the_set_that_synced_it() {
    let mut scene = Scene::dev_then_prod();
    scene.set("other", Strategy { steps: vec![step(&["prod"])], reverse_deletion: false });
    scene.deliver("dev").deliver("prod").edit(&argocd("Application", "prod"), Verb::Patch);
    scene.update("prod", |view| view.set = Some("other".into())).finish().assert_passes();
}
