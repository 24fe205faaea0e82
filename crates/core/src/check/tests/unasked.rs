use rstest::rstest;

use super::scene::{Scene, argocd, by, by_auto_sync, config, outcome, synced};
use crate::history::{AutoSync, Controller, Event, Request, Rule, Verb};

const HEALING: AutoSync = AutoSync { self_heal: true, prune: false, allow_empty: false };

fn drift(scene: &mut Scene) -> &mut Scene {
    scene.edit(&config("app"), Verb::Patch).write(&config("app")).compare("app", "OutOfSync", "Healthy")
}

#[test]
fn only_self_heal_repairs_drift() {
    let repaired =
        |policy| drift(&mut Scene::automated(policy)).sync_as("app", by_auto_sync()).healthy("app").finish();
    repaired(HEALING).assert_passes();
    repaired(AutoSync::default()).assert_breaks(Rule::Unasked, "app");
}

#[test]
fn self_heal_must_repair_drift_and_has_its_back_off_to_do_so() {
    drift(&mut Scene::automated(HEALING)).finish().assert_breaks(Rule::Progress, "app");
    drift(&mut Scene::automated(HEALING)).finish_after(3, 1_000).assert_still_moving();
    drift(&mut Scene::automated(AutoSync::default())).finish().assert_passes();
}

#[rstest]
#[case::no_annotation(&[], true)]
#[case::its_own_directory(&["app"], false)]
#[case::a_longer_name(&["doc"], false)]
#[case::that_directory(&["app", "docs"], true)]
#[case::a_glob(&["docs/*.md"], true)]
fn a_commit_is_a_reason_if_it_concerns_the_application(#[case] paths: &[&str], #[case] concerns: bool) {
    let mut scene = Scene::automated(AutoSync::default());
    scene
        .update("app", |view| view.generate_paths = paths.iter().map(|path| (*path).to_owned()).collect())
        .rounds(1, 100);
    drift(scene.commit_file("B", "docs/readme.md", String::new()));
    let judgement = scene.sync_as("app", by_auto_sync()).healthy("app").finish();
    if concerns { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Unasked, "app") }
}

#[test]
fn not_even_self_heal_repeats_a_failed_sync() {
    let mut scene = Scene::automated(HEALING);
    scene.announce("B", &["app"]).start("app", by_auto_sync());
    scene.report("app", "Failed", &[outcome(&config("app"), "SyncFailed", "Failed")]);
    scene.sync_as("app", by_auto_sync()).healthy("app").finish().assert_breaks(Rule::Unasked, "app");
}

#[test]
fn auto_sync_needs_its_policy() {
    Scene::lone().sync_as("app", by_auto_sync()).healthy("app").finish().assert_breaks(Rule::Unasked, "app");
}

#[rstest]
#[case::in_a_race(false, false)]
#[case::with_a_write(true, false)]
#[case::after_a_round(false, true)]
fn an_application_that_is_being_deleted_is_not_synced(#[case] writes: bool, #[case] is_known: bool) {
    let (mut scene, key) = (Scene::automated(HEALING), argocd("Application", "app"));
    scene.edit(&key, Verb::Delete).write_with(&key, |object| object.deleting = true);
    scene
        .update("app", |view| view.deleting = true)
        .rounds(is_known.into(), 100)
        .start("app", by_auto_sync());
    if writes {
        scene.write(&config("app"));
    }
    let judgement = scene.report("app", "Succeeded", &[synced(&config("app"))]).gone(&key).finish();
    if writes || is_known { judgement.assert_breaks(Rule::Unasked, "app") } else { judgement.assert_passes() }
}

#[test]
fn a_rollout_leaves_an_application_at_rest_alone() {
    let at_rest = || {
        let mut scene = Scene::dev_then_prod();
        scene.deliver("dev").deliver("prod").rounds(1, 100).push(Event::Settled);
        scene
    };
    at_rest().deliver("dev").finish().assert_breaks(Rule::Unasked, "dev");
    at_rest().compare("dev", "OutOfSync", "Healthy").deliver("dev").finish().assert_passes();
}

#[test]
fn a_lagging_controller_is_not_blamed_for_standing_still() {
    let lag =
        |behind| Event::Lag { controller: Controller::ApplicationSet, kind: "Application".into(), behind };
    let lagging = || {
        let mut scene = Scene::dev_then_prod();
        scene.push(lag(true)).deliver("dev").rounds(3, 1_000).push(Event::Settled);
        scene
    };
    lagging().push(lag(false)).deliver("prod").finish().assert_passes();
    lagging().push(lag(false)).finish().assert_breaks(Rule::Progress, "prod");
    lagging().finish().assert_inconclusive("before the cluster had settled");
}

#[rstest]
fn a_sync_of_what_is_out_of_sync_leaves_the_rest_alone(#[values("Synced", "OutOfSync")] status: &str) {
    let request = Request { options: vec!["ApplyOutOfSyncOnly=true".into()], ..by("admin") };
    let mut scene = Scene::automated(AutoSync::default());
    let judgement = scene.compare("app", status, "Healthy").sync_as("app", request).healthy("app").finish();
    if status == "Synced" { judgement.assert_breaks(Rule::Unasked, "app") } else { judgement.assert_passes() }
}

#[rstest]
fn a_sync_may_refuse_to_take_a_shared_resource(#[values(true, false)] refuses: bool) {
    let request = Request { options: vec![format!("FailOnSharedResource={refuses}")], ..by("admin") };
    let (mut scene, shared) = (Scene::automated(AutoSync::default()), config("app"));
    scene.edit(&argocd("Application", "rival"), Verb::Apply).create("rival", None).start("rival", request);
    let judgement = scene.write(&shared).report("rival", "Succeeded", &[synced(&shared)]).finish();
    if refuses { judgement.assert_breaks(Rule::Unasked, "rival") } else { judgement.assert_passes() }
}
