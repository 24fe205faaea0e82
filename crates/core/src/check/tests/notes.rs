use rstest::rstest;
use serde_json::json;

use super::scene::{NAMESPACE, Scene, argocd, by, by_auto_sync, config, synced};
use crate::history::{Ending, Key, Request, Rule, Verb};

#[track_caller]
fn notes(scene: &mut Scene) -> Vec<String> {
    let judgement = scene.finish();
    judgement.assert_passes();
    judgement.notes
}

fn deployed() -> Scene {
    let mut scene = Scene::lone();
    scene.sync_as("app", by("admin")).healthy("app");
    scene
}

#[test]
fn what_outlives_its_application_is_left_behind() {
    let key = argocd("Application", "app");
    assert_eq!(notes(&mut deployed()), [""; 0]);
    assert_eq!(
        notes(deployed().edit(&key, Verb::Delete).gone(&key)),
        ["ConfigMap/app is left behind, and no application owns it: app made it, and has been deleted."]
    );

    let mut cascaded = deployed();
    cascaded.edit(&key, Verb::Delete).update("app", |view| view.deleting = true);
    assert_eq!(notes(cascaded.gone(&config("app")).gone(&key)), [""; 0]);

    let mut adopted = deployed();
    adopted.edit(&key, Verb::Delete).gone(&key).commit("B", &["heir"]).create("heir", None);
    assert_eq!(notes(adopted.lists("heir", &config("app"))), [""; 0]);
}

#[test]
fn what_the_scenario_made_and_no_sync_applied_is_not_left_behind() {
    let (mut scene, key) = (Scene::lone(), argocd("Application", "app"));
    scene.edit(&config("app"), Verb::Apply).write(&config("app"));
    assert_eq!(notes(scene.edit(&key, Verb::Delete).gone(&key)), [""; 0]);
}

#[test]
fn a_run_that_is_cut_short_has_no_notes() {
    let key = argocd("Application", "app");
    assert_eq!(deployed().edit(&key, Verb::Delete).gone(&key).end(Ending::Interrupted).notes, [""; 0]);
}

fn hook(phase: &str, version: &str) -> String {
    let metadata = json!({"name": "migrate", "annotations": {"argocd.argoproj.io/hook": phase}});
    json!({"kind": "ConfigMap", "metadata": metadata, "data": version}).to_string()
}

fn run_hook(scene: &mut Scene) -> &mut Scene {
    let key = Key::new("", "ConfigMap", NAMESPACE, "migrate");
    scene.start("app", by("admin")).write_with(&key, |object| object.marks.hook = Some("PreSync".into()));
    scene.report("app", "Succeeded", &[synced(&key), synced(&config("app"))]).healthy("app")
}

#[test]
fn a_changed_hook_is_noted_until_it_runs() {
    let changed = || {
        let mut scene = deployed();
        run_hook(scene.commit_file("B", "app/hook.yaml", hook("PreSync", "1")).healthy("app"));
        scene.commit_file("C", "app/hook.yaml", hook("PreSync", "2")).healthy("app");
        scene
    };
    let note =
        "app is in sync with commit C, but its PreSync hook ConfigMap/migrate has not run since it changed.";
    assert_eq!(notes(&mut changed()), [note]);
    assert_eq!(notes(run_hook(&mut changed())), [""; 0]);
    assert_eq!(
        notes(changed().commit_file("D", "app/hook.yaml", hook("PreSync", "1")).healthy("app")),
        [""; 0]
    );
    // It shows that it is behind.
    assert_eq!(notes(changed().announce("D", &["app"])), [""; 0]);

    let mut skipped = changed();
    skipped.announce("D", &["app"]).sync_as("app", Request { partial: true, ..by("admin") });
    assert_eq!(notes(skipped.healthy("app")).len(), 1);
}

#[rstest]
#[case("PostSync", 1)]
#[case("SyncFail", 0)]
#[case("PostDelete", 0)]
#[case("Skip", 0)]
fn a_new_hook_is_noted_if_a_sync_would_run_it(#[case] phase: &str, #[case] count: usize) {
    let notes = notes(deployed().commit_file("B", "app/hook.yaml", hook(phase, "1")).healthy("app"));
    assert_eq!(notes.iter().filter(|note| note.ends_with("has never run.")).count(), count);
}

/// The parent `app` has made `db` in wave 0, and then `api`. Both are automated, and done.
fn children(api_wave: i64) -> Scene {
    let mut scene = deployed();
    scene.commit("B", &["db", "api"]);
    for (child, wave) in [("db", 0), ("api", api_wave)] {
        let key = argocd("Application", child);
        scene
            .start("app", by("admin"))
            .write_with(&key, |object| object.marks.wave = wave)
            .appear(child, None);
        scene.report("app", "Succeeded", &[synced(&key)]).lists("app", &key);
        scene.update(child, |view| view.automated = true).sync_as(child, by_auto_sync()).healthy(child);
    }
    scene.healthy("app").rounds(1, 100);
    scene
}

#[rstest]
#[case::overtaken(1, &["api", "db"], by_auto_sync(), true)]
#[case::in_order(1, &["db", "api"], by_auto_sync(), false)]
#[case::in_one_wave(0, &["api", "db"], by_auto_sync(), false)]
#[case::the_first_is_untouched(1, &["api"], by_auto_sync(), false)]
#[case::by_a_person(1, &["api", "db"], by("admin"), false)]
fn a_child_that_overtakes_an_earlier_wave_is_noted(
    #[case] api_wave: i64,
    #[case] order: &[&str],
    #[case] request: Request,
    #[case] is_noted: bool,
) {
    let mut scene = children(api_wave);
    scene.announce("C", order);
    for child in order {
        scene.sync_as(child, request.clone()).healthy(child);
    }
    let note = "api (wave 1 of app) applied commit C before db (wave 0) was done with it.";
    assert_eq!(notes(&mut scene), Vec::from_iter(is_noted.then_some(note)));
}

#[test]
fn nothing_is_owed_to_an_application_with_skip_reconcile() {
    let automated = |skips: bool| {
        let mut scene = Scene::lone();
        scene.update("app", |view| (view.automated, view.skips_reconcile) = (true, skips));
        scene
    };
    assert_eq!(notes(&mut automated(true)), ["app has skip-reconcile, so Argo CD leaves it alone."]);
    automated(false).finish().assert_breaks(Rule::Progress, "app");
}

#[test]
fn a_sync_that_still_waits_is_noted_with_the_commit_that_it_keeps_out() {
    let real = super::real::REAL.iter().find(|real| real.name == "notes-sync-keeps-fix-out.3.4.3").unwrap();
    assert!(
        real.judgement.notes[0].starts_with("The sync of web has not ended, and keeps commit B out: waiting")
    );
}

#[test]
fn what_a_deletion_takes_despite_prune_false_is_noted() {
    let deleted = |option: &str| {
        let (mut scene, key) = (Scene::lone(), argocd("Application", "app"));
        scene
            .start("app", by("admin"))
            .write_with(&config("app"), |object| object.marks.options = vec![option.into()]);
        scene.report("app", "Succeeded", &[synced(&config("app"))]).healthy("app");
        scene.edit(&key, Verb::Delete).update("app", |view| view.deleting = true);
        notes(scene.gone(&config("app")).gone(&key))
    };
    assert_eq!(deleted("Validate=false"), [""; 0]);
    assert_eq!(
        deleted("Prune=false"),
        ["The deletion of app took ConfigMap/app with it, since Prune=false does not protect from that."]
    );
}
