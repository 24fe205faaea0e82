use rstest::rstest;

use super::scene::{NAMESPACE, Scene, argocd, by, config, manifest, outcome, synced};
use crate::history::{Key, Request, Rule, Verb};

fn namespace() -> Key {
    Key::new("", "Namespace", "", NAMESPACE)
}

fn crd() -> Key {
    Key::new("apiextensions.k8s.io", "CustomResourceDefinition", "", "widgets.rc-test.example.com")
}

fn widget(group: &str) -> Key {
    Key::new(group, "Widget", NAMESPACE, "orders")
}

/// `other` has applied `theirs`, and then `app` has applied `own`.
fn two_applications(own: &Key, theirs: &Key) -> Scene {
    let mut scene = Scene::lone();
    scene.commit("B", &["other"]).commit_file("C", "app/own.yaml", manifest(own, ""));
    scene.commit_file("D", "other/theirs.yaml", manifest(theirs, ""));
    scene.edit(&argocd("Application", "other"), Verb::Apply).create("other", None);
    for (app, key) in [("other", theirs), ("app", own)] {
        scene.start(app, by("admin")).write(&config(app)).write(key);
        scene.report(app, "Succeeded", &[synced(&config(app)), synced(key)]).lists(app, key).healthy(app);
    }
    scene.rounds(1, 100);
    scene
}

/// Deletes an application, with the objects in this order.
fn delete(scene: &mut Scene, app: &str, objects: &[&Key]) {
    let key = argocd("Application", app);
    scene.edit(&key, Verb::Delete).write_with(&key, |object| object.deleting = true);
    scene.update(app, |view| view.deleting = true).gone(&config(app));
    take(scene, objects);
    scene.gone(&key);
}

/// The first object goes last, as a namespace does.
fn take(scene: &mut Scene, objects: &[&Key]) {
    let Some((first, contents)) = objects.split_first() else { return };
    scene.write_with(first, |object| object.deleting = true);
    for key in contents.iter().chain([first]) {
        scene.gone(key);
    }
}

fn prune(scene: &mut Scene, objects: &[&Key]) {
    scene.commit_removal("E", "app/own.yaml").start("app", Request { prune: true, ..by("admin") });
    take(scene, objects);
    scene.report("app", "Succeeded", &[outcome(objects[0], "Pruned", "Succeeded")]);
    scene.update("app", |view| view.resources.truncate(1)).healthy("app").healthy("other");
}

fn replace(scene: &mut Scene, objects: &[&Key]) {
    scene.start("app", Request { force: true, ..by("admin") });
    take(scene, objects);
    scene.write(objects[0]).report("app", "Succeeded", &[synced(objects[0])]);
}

fn delete_app(scene: &mut Scene, objects: &[&Key]) {
    delete(scene, "app", objects);
}

type Act = fn(&mut Scene, &[&Key]);

#[rstest]
#[case::deletion(delete_app, "the deletion of app took", "shared-resource-deleted")]
#[case::prune(prune, "app pruned", "shared-resource-deleted")]
#[case::replacement(replace, "a sync of app deleted", "force-destroys-others-resources")]
fn what_another_declares_must_stay(#[case] act: Act, #[case] deed: &str, #[case] fault: &str) {
    let shared = config("shared");
    let mut scene = two_applications(&shared, &shared);
    act(&mut scene, &[&shared]);
    let judgement = scene.finish();
    judgement.assert_breaks(Rule::Collateral, "app");
    let violation = &judgement.violations[0];
    assert!(violation.message.starts_with(deed) && violation.message.ends_with("other still declares it"));
    assert_eq!(violation.fault.as_deref(), Some(fault));

    let mut scene = two_applications(&shared, &config("theirs"));
    act(&mut scene, &[&shared]);
    let judgement = scene.finish();
    judgement.assert_passes();
    assert!(judgement.judged[&Rule::Collateral] > 0);
}

#[rstest]
fn so_must_its_namespace_and_its_crd(
    #[values(delete_app, prune, replace)] act: Act,
    #[values(namespace(), crd())] container: Key,
) {
    let theirs = widget("rc-test.example.com");
    let mut scene = two_applications(&container, &theirs);
    act(&mut scene, &[&container, &theirs]);
    let judgement = scene.finish();
    judgement.assert_breaks(Rule::Collateral, "app");
    assert!(judgement.violations[0].message.ends_with("destroyed Widget/orders, which other still declares"));
}

#[test]
fn a_crd_that_goes_with_its_application_is_no_known_fault() {
    let theirs = widget("rc-test.example.com");
    let mut scene = two_applications(&crd(), &theirs);
    delete_app(&mut scene, &[&crd(), &theirs]);
    assert_eq!(scene.finish().violations[0].fault, None);
}

#[test]
fn a_crd_of_another_group_takes_nothing_along() {
    let mut scene = two_applications(&crd(), &widget("other.example.com"));
    prune(&mut scene, &[&crd()]);
    scene.finish().assert_passes();
}

#[test]
fn an_application_that_goes_too_has_lost_nothing() {
    let shared = config("shared");
    let mut scene = two_applications(&shared, &shared);
    delete_app(&mut scene, &[&shared]);
    delete(&mut scene, "other", &[]);
    scene.finish().assert_passes();
}

#[test]
fn what_has_left_both_applications_may_go() {
    let shared = config("shared");
    let mut scene = two_applications(&shared, &shared);
    scene.commit_removal("D2", "other/theirs.yaml").update("other", |view| view.resources.truncate(1));
    prune(&mut scene, &[&shared]);
    scene.finish().assert_passes();
}

#[test]
fn no_application_is_blamed_for_what_a_person_deletes() {
    let mut scene = two_applications(&namespace(), &config("theirs"));
    scene.edit(&namespace(), Verb::Delete);
    take(&mut scene, &[&namespace(), &config("theirs")]);
    scene.finish().assert_passes();
}
