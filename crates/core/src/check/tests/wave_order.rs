//! The waves of one application's own resources: what stops them, what they may wait for, and their prunes.

use rstest::rstest;
use serde_json::json;

use super::scene::{Scene, by, config, manifest, marked, outcome, synced};
use crate::history::{Marks, Request, Rule, Verb};

/// Git has dropped the ConfigMaps `low` and `high`, of waves 0 and 1, and a sync that prunes has begun.
fn pruning(high: Marks, options: &[&str]) -> Scene {
    let mut scene = Scene::lone();
    for (name, marks) in [("low", Marks::default()), ("high", Marks { wave: 1, ..high })] {
        let key = config(name);
        scene.commit_file(name, &format!("app/{name}.yaml"), manifest(&key, ""));
        scene.edit(&key, Verb::Apply).write_with(&key, |object| object.marks = marks);
    }
    scene.sync_as("app", by("admin")).healthy("app");
    for name in ["low", "high"] {
        scene.commit_removal(&format!("no-{name}"), &format!("app/{name}.yaml"));
        scene.differs("app", &config(name), true);
    }
    let options = options.iter().map(|option| (*option).to_owned()).collect();
    scene.start("app", Request { prune: true, options, ..by("admin") });
    scene
}

#[rstest]
#[case::highest_first(["high", "low"], Marks::default(), &[], true)]
#[case::lowest_first(["low", "high"], Marks::default(), &[], false)]
#[case::resource_goes_last(["low", "high"], marked("PruneLast=true"), &[], true)]
#[case::all_go_last(["low", "high"], Marks::default(), &["PruneLast=true"], true)]
fn higher_waves_are_pruned_first(
    #[case] order: [&str; 2],
    #[case] high: Marks,
    #[case] options: &[&str],
    #[case] is_right: bool,
) {
    let (mut scene, keys) = (pruning(high, options), order.map(config));
    scene.gone(&keys[0]).gone(&keys[1]);
    scene.report("app", "Succeeded", &keys.map(|key| outcome(&key, "Pruned", "Succeeded")));
    let judgement = scene.update("app", |view| view.resources.truncate(1)).healthy("app").finish();
    if is_right { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Waves, "app") }
}

#[rstest]
#[case::foreign("example.com/slow", true)]
#[case::its_own("argocd.argoproj.io/hook-finalizer", false)]
fn a_prune_may_wait_for_a_foreign_finalizer(#[case] finalizer: &str, #[case] is_right: bool) {
    let (mut scene, high) = (pruning(Marks::default(), &[]), config("high"));
    scene.write_with(&high, |object| (object.deleting, object.finalizers) = (true, vec![finalizer.into()]));
    let judgement = scene.report("app", "Running", &[outcome(&high, "Pruned", "Succeeded")]).finish();
    if is_right { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Termination, "app") }
}

/// A sync has begun, of the ConfigMap `app` and of the ConfigMap `extra` with this annotation.
fn with_extra(annotation: &str, value: &str) -> Scene {
    let mut scene = Scene::lone();
    let metadata =
        json!({"name": "extra", "annotations": {format!("argocd.argoproj.io/{annotation}"): value}});
    scene.commit_file("B", "app/extra.yaml", json!({"kind": "ConfigMap", "metadata": metadata}).to_string());
    scene.compare("app", "OutOfSync", "Missing").start("app", by("admin")).write(&config("app"));
    scene
}

#[rstest]
fn no_wave_follows_a_resource_that_failed_to_apply(#[values("-1", "0", "1")] wave: &str) {
    let results = [outcome(&config("extra"), "SyncFailed", "Failed"), synced(&config("app"))];
    let judgement = with_extra("sync-wave", wave).report("app", "Failed", &results).finish();
    if wave == "-1" { judgement.assert_breaks(Rule::Waves, "app") } else { judgement.assert_passes() }
}

#[rstest]
fn a_degraded_resource_sets_off_the_sync_fail_hooks(#[values(true, false)] does: bool) {
    let mut scene = with_extra("hook", "SyncFail");
    let mut results = vec![outcome(&config("app"), "Synced", "Failed")];
    if does {
        scene.write_with(&config("extra"), |object| object.marks.hook = Some("SyncFail".into()));
        results.push(synced(&config("extra")));
    }
    let judgement = scene.report("app", "Failed", &results).finish();
    if does { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Hooks, "app") }
}

#[rstest]
fn a_wave_may_wait_for_a_config_map_that_has_a_health_check(#[values(true, false)] has_check: bool) {
    let mut scene = with_extra("sync-wave", "1");
    if has_check {
        scene
            .history
            .header
            .settings
            .insert("resource.customizations.health.ConfigMap".into(), String::new());
    }
    scene.report("app", "Running", &[outcome(&config("app"), "Synced", "Running")]);
    let judgement = scene.compare("app", "Synced", "Progressing").finish();
    if has_check { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Termination, "app") }
}

#[test]
fn an_application_is_rightly_progressing_while_a_resource_is_being_deleted() {
    let (mut scene, key) = (Scene::lone(), config("app"));
    scene.sync_as("app", by("admin")).healthy("app").edit(&key, Verb::Delete);
    scene.write_with(&key, |object| {
        (object.deleting, object.finalizers) = (true, vec!["example.com/slow".into()])
    });
    scene.compare("app", "Synced", "Progressing").finish().assert_passes();
}
