use super::scene::{Scene, argocd, by, config, manifest, synced};
use crate::check::Judgement;
use crate::history::{Basis, Rule, Verb};

/// The parent `app` is syncing, and has made the child `db` in wave 0.
fn first_wave() -> Scene {
    let mut scene = Scene::lone();
    scene.edit(&config("db"), Verb::Apply).write(&config("db"));
    scene.start("app", by("admin")).write(&config("app")).create("db", None);
    scene
}

fn make_api(scene: &mut Scene, wave: i64) -> Judgement {
    let (db, api) = (argocd("Application", "db"), argocd("Application", "api"));
    scene.write_with(&api, |object| object.marks.wave = wave).appear("api", None);
    scene.report("app", "Succeeded", &[synced(&db), synced(&api)]).healthy("app").healthy("db").finish()
}

#[test]
fn a_wave_may_follow_a_synced_and_healthy_child() {
    make_api(first_wave().healthy("db"), 1).assert_passes();
}

#[test]
fn the_child_need_not_stay_healthy() {
    make_api(first_wave().healthy("db").compare("db", "Synced", "Degraded"), 1).assert_passes();
}

#[test]
fn children_of_one_wave_do_not_wait_for_each_other() {
    make_api(&mut first_wave(), 0).assert_passes();
}

#[test]
fn synced_or_healthy_alone_is_not_enough() {
    make_api(first_wave().compare("db", "Synced", "Progressing"), 1).assert_breaks(Rule::Waves, "app");
    make_api(first_wave().compare("db", "OutOfSync", "Healthy"), 1).assert_breaks(Rule::Waves, "app");
}

#[test]
fn waiting_is_documented_only_with_the_health_check() {
    let by_default = &make_api(&mut first_wave(), 1).violations[0];
    assert_eq!(by_default.basis, Basis::Intent);
    assert!(by_default.should.contains("deliberate"));

    let mut scene = first_wave();
    let setting = "resource.customizations.health.argoproj.io_Application";
    scene.history.header.settings.insert(setting.into(), "return {}".into());
    assert_eq!(make_api(&mut scene, 1).violations[0].basis, Basis::Documented);
}

#[test]
fn health_from_before_the_sync_does_not_open_a_wave() {
    let mut scene = first_wave();
    scene.healthy("db").report("app", "Succeeded", &[synced(&argocd("Application", "db"))]);
    scene.compare("db", "Synced", "Degraded").start("app", by("admin"));
    make_api(&mut scene, 1).assert_breaks(Rule::Waves, "app");
}

#[test]
fn a_wave_may_not_come_before_a_child_that_is_yet_to_be_made() {
    let (mut scene, db) = (Scene::lone(), argocd("Application", "db"));
    scene
        .commit_file("B", "app/db.yaml", manifest(&db, ""))
        .differs("app", &db, false)
        .start("app", by("admin"));
    scene.write_with(&config("app"), |object| object.marks.wave = 1).report(
        "app",
        "Succeeded",
        &[synced(&config("app"))],
    );
    scene.finish().assert_breaks(Rule::Waves, "app");
}
