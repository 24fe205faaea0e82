//! What counts as done, seen from both sides: `order` if the next step starts, `progress` if it does not.

use rstest::rstest;

use super::scene::{NAMESPACE, Scene, by_rollout, config, manifest, marked, outcome, synced};
use crate::history::{Event, Key, Rule, SyncResultEntry, Verb, Work};

const SKIP_DRY_RUN: &str = "SkipDryRunOnMissingResource=true";

/// `dev` is Healthy, and its sync has failed on a Widget and ended in `phase`.
fn failed_on_widget(options: &str, served: bool, phase: &str) -> Scene {
    let widget = Key::new("example.com", "Widget", NAMESPACE, "widget");
    let mut scene = Scene::dev_then_prod();
    scene.commit_file("B", "dev/widget.yaml", manifest(&widget, options));
    scene.push(Event::Kind { group: "example.com".into(), kind: "Widget".into(), served });
    scene.differs("dev", &widget, false).start("dev", by_rollout()).write(&config("dev"));
    scene.report("dev", phase, &[synced(&config("dev")), outcome(&widget, "SyncFailed", "Failed")]);
    scene.healthy("dev");
    scene
}

fn with_surplus(option: &str) -> Scene {
    let mut scene = Scene::second_commit();
    scene
        .edit(&config("old"), Verb::Apply)
        .write_with(&config("old"), |object| object.marks = marked(option));
    scene.differs("dev", &config("old"), true).deliver("dev");
    scene
}

/// `dev` is Synced and Healthy with commit B, whose PostSync hook failed.
fn failed_hook() -> Scene {
    let hook = Key::new("batch", "Job", NAMESPACE, "smoke");
    let mut scene = Scene::second_commit();
    scene.start("dev", by_rollout()).write(&config("dev")).healthy("dev").write_with(&hook, |object| {
        (object.marks.hook, object.work) = (Some("PostSync".into()), Some(Work::Failed));
    });
    scene.report("dev", "Failed", &[synced(&config("dev")), outcome(&hook, "Synced", "Failed")]);
    scene
}

#[test]
fn health_that_still_describes_the_old_revision_is_not_done() {
    let mut scene = Scene::second_commit();
    scene.sync("dev").deliver("prod").compare("dev", "Synced", "Progressing").healthy("dev");
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn being_healthy_with_the_old_commit_is_not_done() {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod").commit("B", &["dev", "prod"]).update("dev", |_| {});
    scene.compare("prod", "OutOfSync", "Healthy").deliver("prod");
    scene.compare("dev", "OutOfSync", "Healthy").deliver("dev").finish().assert_breaks(Rule::Order, "prod");
}

#[rstest]
fn an_unhealthy_application_holds_the_step(#[values("Progressing", "Degraded", "Suspended")] health: &str) {
    let unhealthy = || {
        let mut scene = Scene::second_commit();
        let database = Key::new("example.com", "Database", "", "dev-orders");
        scene.sync("dev").lists("dev", &database).compare("dev", "Synced", health);
        scene
    };
    unhealthy().finish().assert_passes();
    unhealthy().deliver("prod").finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn the_sync_that_applied_the_change_must_end() {
    let (mut scene, key) = (Scene::second_commit(), config("dev"));
    scene.start("dev", by_rollout()).write(&key).report("dev", "Running", &[synced(&key)]).healthy("dev");
    scene.deliver("prod").report("dev", "Succeeded", &[synced(&key)]);
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_repeat_that_still_runs_does_not_undo_done() {
    let mut scene = Scene::second_commit();
    scene.sync("dev").start("dev", by_rollout()).healthy("dev").deliver("prod");
    scene.report("dev", "Succeeded", &[synced(&config("dev"))]).finish().assert_passes();
}

#[test]
fn a_change_that_renders_nothing_new_needs_no_sync() {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod").commit("B", &["dev", "prod"]).healthy("dev");
    scene.compare("prod", "OutOfSync", "Healthy").deliver("prod").finish().assert_passes();
}

#[test]
fn an_excused_missing_kind_opens_the_next_step() {
    failed_on_widget(SKIP_DRY_RUN, false, "Failed").deliver("prod").finish().assert_passes();
    failed_on_widget(SKIP_DRY_RUN, false, "Failed").finish().assert_breaks(Rule::Progress, "prod");
}

#[test]
fn an_excused_attempt_has_ended_though_a_retry_is_due() {
    let mut scene = failed_on_widget(SKIP_DRY_RUN, false, "Running");
    scene.await_retry("dev").finish().assert_breaks(Rule::Progress, "prod");
}

#[rstest]
#[case::missing_kind_without_the_option("", false)]
#[case::rejected_manifest_of_a_served_kind(SKIP_DRY_RUN, true)]
fn an_unexcused_failure_holds_the_step(#[case] options: &str, #[case] served: bool) {
    failed_on_widget(options, served, "Failed").finish().assert_passes();
    failed_on_widget(options, served, "Failed").deliver("prod").finish().assert_breaks(Rule::Order, "prod");
}

#[rstest]
fn a_kept_surplus_opens_the_next_step(#[values("Prune=false", "IgnoreExtraneous")] option: &str) {
    with_surplus(option).deliver("prod").finish().assert_passes();
    with_surplus(option).finish().assert_breaks(Rule::Progress, "prod");
}

#[test]
fn any_other_surplus_holds_the_step() {
    with_surplus("Validate=false").finish().assert_passes();
    with_surplus("Validate=false").deliver("prod").finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn prune_false_does_not_excuse_a_resource_that_git_still_declares() {
    let mut scene = Scene::dev_then_prod();
    scene.commit_file("B", "dev/kept.yaml", manifest(&config("kept"), "Prune=false"));
    scene.write_with(&config("kept"), |object| object.marks = marked("Prune=false"));
    scene.differs("dev", &config("kept"), false).deliver("dev").deliver("prod");
    assert!(scene.finish().broken().contains(&(Rule::Order, Some("prod"))));
}

#[test]
fn a_failed_hook_holds_the_step() {
    failed_hook().finish().assert_passes();
    failed_hook().deliver("prod").finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_later_sync_makes_up_for_a_failed_hook() {
    failed_hook().deliver("dev").deliver("prod").finish().assert_passes();
}

#[test]
fn a_commit_that_needs_no_sync_does_not_make_up_for_a_failed_hook() {
    let mut scene = failed_hook();
    scene.commit("C", &["dev"]).healthy("dev").deliver("prod").finish().assert_breaks(Rule::Order, "prod");
}

#[rstest]
#[case::rejected_manifest(outcome(&config("dev"), "SyncFailed", "Failed"))]
#[case::pre_sync_hook(outcome(&Key::new("batch", "Job", NAMESPACE, "migrate"), "Synced", "Failed"))]
fn reverting_a_commit_that_was_never_applied_opens_the_next_step(#[case] failure: SyncResultEntry) {
    let reverted = || {
        let mut scene = Scene::second_commit();
        scene.start("dev", by_rollout()).report("dev", "Failed", std::slice::from_ref(&failure));
        scene.commit_file("C", "dev/config.yaml", manifest(&config("dev"), "A")).healthy("dev");
        scene
    };
    reverted().deliver("prod").finish().assert_passes();
    reverted().finish().assert_breaks(Rule::Progress, "prod");
}

#[test]
fn removing_the_one_rejected_manifest_opens_the_next_step() {
    let mut scene = failed_on_widget("", true, "Failed");
    scene.commit_removal("C", "dev/widget.yaml").update("dev", |view| view.resources.truncate(1));
    scene.healthy("dev").deliver("prod").finish().assert_passes();
}
