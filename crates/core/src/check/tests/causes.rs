use serde_json::json;

use super::scene::{SET, Scene, argocd, by, config, outcome, step};
use crate::history::{Event, Rule, Set, Strategy, Verb, Want};

fn fail_set(scene: &mut Scene) -> &mut Scene {
    let strategy = Strategy { steps: vec![step(&["dev"]), step(&["prod"])], reverse_deletion: false };
    let error = Some(r#"failed to render "FAKE password""#.to_owned());
    scene.push(Event::Set(Set { name: SET.into(), strategy, error, ..Set::default() }))
}

#[test]
fn a_stall_quotes_the_error_of_its_set_without_its_values() {
    let judgement = fail_set(&mut Scene::second_commit()).finish();
    judgement.assert_breaks(Rule::Progress, "dev");
    let message = &judgement.violations[0].message;
    assert!(message.contains("the set web says: failed to render") && !message.contains("FAKE"), "{message}");
    assert!(!Scene::second_commit().finish().violations[0].message.contains("says"));
}

#[test]
fn a_deletion_that_hangs_quotes_its_error() {
    let (mut scene, key) = (Scene::lone(), argocd("Application", "app"));
    scene.edit(&key, Verb::Delete).write_with(&key, |object| object.deleting = true);
    scene.update("app", |view| {
        (view.deleting, view.conditions) = (true, vec!["DeletionError: not found".into()])
    });
    let judgement = scene.finish();
    judgement.assert_breaks(Rule::Termination, "app");
    assert!(judgement.violations[0].message.ends_with("Argo CD says of app: DeletionError: not found"));
}

#[test]
fn a_sync_that_hangs_names_the_finalizer() {
    let (mut scene, key) = (Scene::lone(), config("app"));
    scene.sync_as("app", by("admin")).start("app", by("admin"));
    scene.write_with(&key, |object| {
        (object.deleting, object.finalizers) = (true, vec!["example.com/guard".into()])
    });
    let judgement = scene.report("app", "Running", &[outcome(&key, "", "Running")]).finish();
    judgement.assert_breaks(Rule::Termination, "app");
    assert!(
        judgement.violations[0]
            .message
            .contains("ConfigMap/app, which is deleted but held by example.com/guard")
    );
}

#[test]
fn a_set_with_no_applications_passes_only_by_an_expectation_and_with_a_note() {
    let mut scene = Scene::new();
    scene.commit("A", &[]).set(SET, Strategy::default());
    let (want, got) = (Want::Is(json!(true)), json!(true));
    let expect = Event::Expect { application: None, probe: None, about: "it".into(), want, got };
    let judgement = fail_set(&mut scene).push(expect).finish();
    judgement.assert_passes();
    assert!(judgement.notes[0].starts_with("The set web never had an application; the set web says: failed"));
}
