//! A change touches an application when what it renders differs, or its destination does.

use rstest::rstest;

use super::scene::{SET, Scene, argocd, config, manifest};
use crate::history::{Application, Destination, Rule, Verb};

fn rolled_out() -> Scene {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod");
    scene
}

/// Commit C changes prod, which Argo CD notices and syncs before it looks at dev.
fn prod_goes_first(scene: &mut Scene) -> &mut Scene {
    scene.announce("C", &["prod"]).deliver("prod")
}

#[test]
fn a_commit_that_changes_files_and_no_output_touches_nothing() {
    let mut scene = rolled_out();
    scene.commit_file("B", "dev/NOTES.md", "text".into());
    prod_goes_first(&mut scene).healthy("dev").finish().assert_passes();
}

#[test]
fn a_commit_that_argo_cd_never_compared_touches_all_the_same() {
    let mut scene = rolled_out();
    prod_goes_first(scene.commit("B", &["dev"])).compare("dev", "OutOfSync", "Healthy").deliver("dev");
    scene.finish().assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_change_and_its_revert_leave_nothing_to_wait_for_if_both_were_skipped() {
    let revert = |scene: &mut Scene| {
        scene.commit_file("revert", "dev/config.yaml", manifest(&config("dev"), "A"));
    };
    let mut skipped = rolled_out();
    revert(skipped.commit("B", &["dev"]));
    prod_goes_first(&mut skipped).healthy("dev").finish().assert_passes();

    let mut applied = rolled_out();
    revert(applied.announce("B", &["dev"]).deliver("dev"));
    prod_goes_first(&mut applied).compare("dev", "OutOfSync", "Healthy").deliver("dev");
    applied.finish().assert_breaks(Rule::Order, "prod");
}

#[rstest]
#[case::same_output(|view: &mut Application| view.spec += "+unused", false)]
#[case::same_cluster_by_its_name(|view: &mut Application| view.clusters.insert(0, "name".into()), false)]
#[case::other_output(|view: &mut Application| view.spec = "edited".into(), true)]
#[case::other_namespace(|view: &mut Application| view.namespace = "other".into(), true)]
#[case::other_cluster(|view: &mut Application| view.clusters = vec!["other".into()], true)]
fn an_edit_touches_by_what_it_does(#[case] edit: fn(&mut Application), #[case] touches: bool) {
    let mut scene = rolled_out();
    scene.update("dev", |view| {
        view.compared.destination =
            Some(Destination { cluster: "url".into(), namespace: view.namespace.clone() });
    });
    scene.edit(&argocd("ApplicationSet", SET), Verb::Patch).update("dev", edit);
    let judgement = prod_goes_first(&mut scene).healthy("dev").finish();
    if touches { judgement.assert_breaks(Rule::Order, "prod") } else { judgement.assert_passes() }
}

#[test]
fn a_spec_that_a_commit_changes_is_not_put_down_to_an_old_edit_of_the_set() {
    let mut scene = rolled_out();
    scene
        .edit(&argocd("ApplicationSet", SET), Verb::Patch)
        .update("dev", |view| view.spec += "+unused")
        .rounds(1, 100)
        .commit_file("B", "params.json", "{}".into());
    scene.update("prod", |view| view.spec = "new".into()).compare("prod", "OutOfSync", "Healthy");
    scene.update("dev", |view| view.spec = "new".into()).compare("dev", "OutOfSync", "Healthy");
    let judgement = scene.deliver("prod").deliver("dev").finish();
    judgement.assert_breaks(Rule::Order, "prod");
}
