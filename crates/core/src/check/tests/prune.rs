use rstest::rstest;

use super::scene::{Scene, argocd, by, config, manifest, marked, outcome};
use crate::check::Judgement;
use crate::history::{Key, Marks, Request, Rule, Verb, Verdict};

/// Git has dropped the ConfigMap `old`, which is live with `option`.
fn with_surplus(option: &str) -> Scene {
    let (mut scene, old) = (Scene::lone(), config("old"));
    scene.commit_file("B", "app/old.yaml", manifest(&old, option));
    scene.edit(&old, Verb::Apply).write_with(&old, |object| object.marks = marked(option));
    scene.sync_as("app", by("admin")).healthy("app");
    scene.commit_removal("C", "app/old.yaml").differs("app", &old, true);
    scene
}

fn sync_deletes_it(scene: &mut Scene, prune: bool) -> Judgement {
    scene.start("app", Request { prune, ..by("admin") }).gone(&config("old"));
    scene.report("app", "Succeeded", &[outcome(&config("old"), "Pruned", "Succeeded")]);
    scene.update("app", |view| view.resources.truncate(1)).healthy("app").finish()
}

fn sync_leaves_it(scene: &mut Scene, request: Request) -> Judgement {
    scene.start("app", request);
    scene.report("app", "Succeeded", &[outcome(&config("old"), "PruneSkipped", "Succeeded")]).finish()
}

fn pruning() -> Request {
    Request { prune: true, ..by("admin") }
}

#[rstest]
fn a_pruning_sync_deletes_a_surplus(#[values("", "Delete=false")] option: &str) {
    sync_deletes_it(&mut with_surplus(option), true).assert_passes();
    sync_leaves_it(&mut with_surplus(option), pruning()).assert_breaks(Rule::Prune, "app");
}

#[rstest]
#[case::protected("Prune=false", true)]
#[case::unconfirmed("Prune=confirm", true)]
#[case::not_asked_to_prune("", false)]
fn a_sync_may_not_delete(#[case] option: &str, #[case] prune: bool) {
    sync_deletes_it(&mut with_surplus(option), prune).assert_breaks(Rule::Prune, "app");
}

#[test]
fn a_confirmed_prune_goes_ahead() {
    let mut scene = with_surplus("Prune=confirm");
    sync_deletes_it(scene.update("app", |view| view.deletion_approved = true), true).assert_passes();
}

#[rstest]
#[case::protected("Prune=false", pruning())]
#[case::not_asked_to_prune("", by("admin"))]
#[case::partial_sync("", Request { partial: true, ..pruning() })]
fn a_surplus_may_stay(#[case] option: &str, #[case] request: Request) {
    sync_leaves_it(&mut with_surplus(option), request).assert_passes();
}

#[test]
fn only_the_harness_may_delete_a_resource_with_delete_false() {
    let old = config("old");
    with_surplus("Delete=false").edit(&old, Verb::Delete).gone(&old).finish().assert_passes();

    let mut scene = with_surplus("Delete=false");
    let application = argocd("Application", "app");
    scene.edit(&application, Verb::Delete).update("app", |view| view.deleting = true);
    let judgement = scene.gone(&old).gone(&application).finish();
    assert_eq!((judgement.verdict, judgement.broken()), (Verdict::Violation, vec![(Rule::Prune, None)]));
}

#[rstest]
#[case::inherited("", "Delete=false", false, Verdict::Violation)]
#[case::overridden("Delete=true", "Delete=false", false, Verdict::Pass)]
#[case::kept_by_helm("", "", true, Verdict::Violation)]
#[case::unprotected("", "Prune=false", false, Verdict::Pass)]
fn a_deletion_spares_what_its_application_or_helm_keeps(
    #[case] own: &str,
    #[case] inherited: &str,
    #[case] is_kept_by_helm: bool,
    #[case] verdict: Verdict,
) {
    let (mut scene, old, application) = (with_surplus(own), config("old"), argocd("Application", "app"));
    let marks = Marks { is_kept_by_helm, ..marked(own) };
    scene.edit(&old, Verb::Apply).write_with(&old, |object| object.marks = marks);
    scene.update("app", |view| view.sync_options = vec![inherited.into()]);
    scene.edit(&application, Verb::Delete).update("app", |view| view.deleting = true);
    assert_eq!(scene.gone(&old).gone(&application).finish().verdict, verdict);
}

#[rstest]
#[case::set_afterwards(false, Verdict::Pass)]
#[case::taken_off_afterwards(true, Verdict::Violation)]
fn a_prune_is_judged_by_the_options_of_its_time(#[case] was_protected: bool, #[case] verdict: Verdict) {
    let options = |is_protected: bool| Vec::from_iter(is_protected.then(|| "Prune=false".to_owned()));
    let mut scene = with_surplus("");
    scene
        .update("app", |view| view.sync_options = options(was_protected))
        .start("app", pruning())
        .gone(&config("old"));
    scene.report("app", "Succeeded", &[outcome(&config("old"), "Pruned", "Succeeded")]);
    scene.update("app", |view| {
        (view.resources, view.sync_options) = (view.resources[..1].into(), options(!was_protected))
    });
    assert_eq!(scene.healthy("app").finish().verdict, verdict);
}

#[test]
fn a_surplus_that_was_protected_when_the_sync_ran_may_stay() {
    let mut scene = with_surplus("");
    scene.update("app", |view| view.sync_options = vec!["Prune=false".into()]).start("app", pruning());
    scene.report("app", "Succeeded", &[outcome(&config("old"), "PruneSkipped", "Succeeded")]);
    scene.update("app", |view| view.sync_options.clear()).finish().assert_passes();
}

#[test]
fn a_confirmation_that_comes_after_the_prune_is_too_late() {
    let mut scene = with_surplus("Prune=confirm");
    scene.start("app", pruning()).gone(&config("old")).update("app", |view| view.deletion_approved = true);
    scene.report("app", "Succeeded", &[outcome(&config("old"), "Pruned", "Succeeded")]);
    scene
        .update("app", |view| view.resources.truncate(1))
        .healthy("app")
        .finish()
        .assert_breaks(Rule::Prune, "app");
}

#[test]
fn a_resource_that_git_still_declares_may_not_be_pruned() {
    let mut scene = with_surplus("");
    scene.commit_file("D", "app/old.yaml", manifest(&config("old"), ""));
    sync_deletes_it(&mut scene, true).assert_breaks(Rule::Prune, "app");
}

#[test]
fn a_resource_with_delete_false_goes_with_its_namespace() {
    let namespace = Key::new("", "Namespace", "", config("old").namespace());
    let mut scene = with_surplus("Delete=false");
    scene.edit(&namespace, Verb::Delete).write_with(&namespace, |object| object.deleting = true);
    scene.gone(&config("old")).gone(&namespace).finish().assert_passes();
}

#[test]
fn a_resource_s_option_overrides_its_application_s() {
    let protected = |option: &str| {
        let mut scene = with_surplus(option);
        scene.update("app", |view| view.sync_options = vec!["Prune=false".into()]);
        scene
    };
    sync_deletes_it(&mut protected("Prune=true"), true).assert_passes();
    sync_leaves_it(&mut protected("Prune=true"), pruning()).assert_breaks(Rule::Prune, "app");
    sync_deletes_it(&mut protected(""), true).assert_breaks(Rule::Prune, "app");
}

/// A sync that prunes has begun at noon, after one that began at ten.
fn approved_at(time: &str) -> Scene {
    let mut scene = with_surplus("Prune=confirm");
    scene.update("app", |view| {
        (view.deletion_approved, view.approved_at) = (true, format!("2025-01-15T{time}Z").parse().ok());
        view.state.get_or_insert_default().started_at = "2025-01-15T10:00:00Z".into();
    });
    scene.start("app", pruning()).amend(|state| state.started_at = "2025-01-15T12:00:00Z".into());
    scene
}

#[test]
fn an_approval_from_before_the_sync_confirms_nothing() {
    let prunes = |scene: &mut Scene| {
        scene.gone(&config("old")).report(
            "app",
            "Succeeded",
            &[outcome(&config("old"), "Pruned", "Succeeded")],
        );
        scene.update("app", |view| view.resources.truncate(1)).healthy("app").finish()
    };
    prunes(&mut approved_at("11:00")).assert_breaks(Rule::Prune, "app");
    prunes(&mut approved_at("12:00")).assert_passes();
}

#[test]
fn a_sync_may_wait_only_for_an_approval_that_it_lacks() {
    approved_at("11:00").finish().assert_passes();
    approved_at("12:00").finish().assert_breaks(Rule::Termination, "app");
}

#[test]
fn nothing_is_surplus_while_the_source_cannot_be_compared() {
    let mut scene = with_surplus("");
    scene.start("app", pruning()).report("app", "Succeeded", &[]);
    assert_eq!(scene.update("app", |view| view.sync = "Unknown".into()).finish().broken(), []);
}
