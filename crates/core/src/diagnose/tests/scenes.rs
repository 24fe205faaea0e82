//! Shapes of known faults that searches have met, each beside a near miss that must stay unknown.

use rstest::rstest;

use crate::check::Judgement;
use crate::check::scene::{SET, Scene, by_rollout, config, limited, outcome, step, synced};
use crate::history::{Key, Marks, Strategy, Verb};

fn fault(judgement: &Judgement) -> Option<&str> {
    judgement.violations[0].fault.as_deref()
}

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
    scene.claim("dev", next).write(&config("prod")).report("prod", "Succeeded", &[synced(&config("prod"))]);
    assert_eq!(fault(&scene.healthy("prod").deliver("dev").finish()), known);
}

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

#[rstest]
#[case(true, Some("newer-commit-rides-along"))]
#[case(false, None)]
fn a_sync_that_was_granted_before_a_commit_rides_along(#[case] is_before: bool, #[case] known: Option<&str>) {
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
    scene.compare("one", "OutOfSync", "Healthy").compare("two", "OutOfSync", "Healthy").claim("three", claim);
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

#[test]
fn an_application_can_drift_before_it_has_come_up() {
    let mut scene = Scene::rolling(&[step(&["dev"])]);
    scene.sync("dev").compare("dev", "Synced", "Progressing").claim("dev", "Progressing");
    scene.edit(&config("dev"), Verb::Delete).gone(&config("dev"));
    assert_eq!(fault(&scene.compare("dev", "OutOfSync", "Healthy").finish()), Some("drift-not-repaired"));
}

#[rstest]
#[case("Healthy", "Healthy", Some("template-change-ignored"))]
#[case("Degraded", "Progressing", Some("template-change-ignored"))]
#[case("Healthy", "Waiting", None)]
fn an_edit_is_overlooked_unless_the_set_shows_that_it_knows(
    #[case] health: &str,
    #[case] claim: &str,
    #[case] known: Option<&str>,
) {
    let mut scene = Scene::rolling(&[step(&["dev"])]);
    scene.sync("dev").compare("dev", "Synced", health).claim("dev", claim);
    scene.set(SET, Strategy { steps: vec![step(&["dev"])], reverse_deletion: false });
    scene.update("dev", |view| view.spec = "edited".into());
    assert_eq!(fault(&scene.compare("dev", "OutOfSync", health).finish()), known);
}

#[test]
fn an_application_that_stays_pending_for_no_known_reason_is_news() {
    let mut scene = Scene::dev_then_prod();
    assert_eq!(fault(&scene.claim("dev", "Pending").deliver("dev").claim("prod", "Waiting").finish()), None);
}

#[rstest]
#[case(true, Some("sync-waits-for-hook-it-deleted"))]
#[case(false, None)]
fn a_sync_that_hangs_on_a_hook_is_known_only_if_it_deleted_that(
    #[case] is_by_the_sync: bool,
    #[case] known: Option<&str>,
) {
    let hook = Key::new("batch", "Job", "default", "hook");
    let marks = Marks { hook: Some("Sync".into()), ..Marks::default() };
    let mut scene = Scene::dev_then_prod();
    scene.start("dev", by_rollout()).write_with(&hook, |object| object.marks = marks);
    if !is_by_the_sync {
        scene.edit(&hook, Verb::Delete);
    }
    assert_eq!(
        fault(&scene.gone(&hook).report("dev", "Running", &[outcome(&hook, "", "Running")]).finish()),
        known
    );
}
