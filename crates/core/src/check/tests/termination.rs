use rstest::rstest;

use super::scene::{
    NAMESPACE, SET, Scene, argocd, by, by_rollout, config, manifest, marked, outcome, step, synced,
};
use crate::history::{Event, Fate, Key, Object, Rule, Strategy, Verb, Work};

/// The sync of `app` says that it waits for a hook, whose Job is in the state `work`.
fn awaiting_hook(work: Work) -> Scene {
    let (mut scene, hook) = (Scene::lone(), Key::new("batch", "Job", NAMESPACE, "migrate"));
    scene.push(Event::Decide { target: "migrate".into(), fate: Fate::Hold }).start("app", by("admin"));
    scene.write_with(&hook, |object| (object.marks.hook, object.work) = (Some("PreSync".into()), Some(work)));
    scene.report("app", "Running", &[outcome(&hook, "Synced", "Running")]);
    scene
}

fn begin_deletion(scene: &mut Scene, key: &Key, finalizer: &str) {
    scene.write_with(key, |object| (object.deleting, object.finalizers) = (true, vec![finalizer.into()]));
}

fn deleting() -> Scene {
    let (mut scene, key) = (Scene::lone(), argocd("Application", "app"));
    scene.sync_as("app", by("admin")).healthy("app").edit(&key, Verb::Delete);
    begin_deletion(&mut scene, &key, "resources-finalizer.argocd.argoproj.io");
    scene.update("app", |view| view.deleting = true);
    scene
}

fn deleting_set(reverse_deletion: bool) -> Scene {
    let (mut scene, set) = (Scene::dev_then_prod(), argocd("ApplicationSet", SET));
    scene.set(SET, Strategy { steps: vec![step(&["dev"]), step(&["prod"])], reverse_deletion });
    scene.deliver("dev").deliver("prod").edit(&set, Verb::Delete).gone(&set);
    scene
}

#[test]
fn a_sync_that_hangs_after_a_loop_of_syncs_is_a_hang() {
    let looping = || {
        let mut scene = Scene::dev_then_prod();
        scene.deliver("dev").deliver("prod");
        for _ in 0..5 {
            scene.start("prod", by_rollout()).report("prod", "Succeeded", &[synced(&config("prod"))]);
        }
        scene.start("prod", by_rollout());
        scene
    };
    looping().finish_after(3, 1_000).assert_still_moving();
    looping().finish().assert_breaks(Rule::Termination, "prod");

    let mut scene = looping();
    scene.rounds(2, 1_000).report("prod", "Succeeded", &[synced(&config("prod"))]);
    // This one began in the quiet rounds, so it must itself last as long as a hang.
    scene.start("prod", by_rollout()).rounds(6, 1_500).push(Event::Settled);
    assert!(crate::judge(&scene.history).broken().iter().all(|(rule, _)| *rule != Rule::Termination));
    scene.finish().assert_breaks(Rule::Termination, "prod");
}

#[test]
fn a_sync_may_wait_for_a_held_hook() {
    awaiting_hook(Work::Pending).finish().assert_passes();
}

#[test]
fn a_sync_that_waits_for_a_finished_hook_hangs() {
    awaiting_hook(Work::Ready).finish().assert_breaks(Rule::Termination, "app");
}

#[test]
fn a_terminating_sync_may_not_wait_even_for_a_held_hook() {
    let mut scene = awaiting_hook(Work::Pending);
    scene.update("app", |view| view.state.get_or_insert_default().phase = "Terminating".into());
    scene.finish().assert_breaks(Rule::Termination, "app");
}

#[test]
fn a_hang_takes_longer_to_show_than_a_stall() {
    awaiting_hook(Work::Ready).finish_after(4, 1_000).assert_still_moving();
    deleting().finish_after(4, 1_000).assert_still_moving();
}

#[test]
fn a_deletion_must_end() {
    deleting().gone(&config("app")).gone(&argocd("Application", "app")).finish().assert_passes();
    deleting().finish().assert_breaks(Rule::Termination, "app");
}

#[test]
fn a_deletion_may_wait_for_a_foreign_finalizer() {
    let mut scene = deleting();
    begin_deletion(&mut scene, &config("app"), "example.com/keep");
    scene.finish().assert_passes();
}

#[rstest]
fn a_custom_resource_gives_the_garbage_collector_time_to_learn_its_kind(
    #[values("shop.example.com", "gateway.networking.k8s.io", "autoscaling.k8s.io")] group: &str,
) {
    let held = |group| {
        let (mut scene, key) = (Scene::lone(), Key::new(group, "Thing", NAMESPACE, "one"));
        scene.edit(&key, Verb::Apply).write(&key).sync_as("app", by("admin")).healthy("app");
        begin_deletion(scene.edit(&key, Verb::Delete), &key, "foregroundDeletion");
        scene
    };
    held(group).finish().assert_still_moving();
    held(group).finish_after(8, 6_000).assert_passes();
    held("networking.k8s.io").finish().assert_passes();
}

#[test]
fn reverse_deletion_takes_later_steps_first() {
    let (dev, prod) = (argocd("Application", "dev"), argocd("Application", "prod"));
    deleting_set(true).gone(&prod).gone(&dev).finish().assert_passes();
    deleting_set(true).gone(&dev).gone(&prod).finish().assert_breaks(Rule::Termination, "dev");
    deleting_set(false).gone(&dev).gone(&prod).finish().assert_passes();
}

#[rstest]
fn reverse_deletion_covers_an_application_that_is_recorded_late(#[values(true, false)] is_ordered: bool) {
    let (mut scene, set) = (Scene::new(), argocd("ApplicationSet", SET));
    let strategy = Strategy { steps: vec![step(&["dev"]), step(&["prod"])], reverse_deletion: true };
    scene.commit("A", &["dev", "prod"]).set(SET, strategy).create("dev", Some(SET)).deliver("dev");
    scene.edit(&set, Verb::Delete).create("prod", Some(SET)).gone(&set);
    for name in if is_ordered { ["prod", "dev"] } else { ["dev", "prod"] } {
        scene.gone(&argocd("Application", name));
    }
    let judgement = scene.finish();
    if is_ordered { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Termination, "dev") }
}

#[test]
fn a_change_in_the_midst_of_a_set_s_deletion_hides_no_disorder() {
    let (dev, prod) = (argocd("Application", "dev"), argocd("Application", "prod"));
    let judge = |first, second| deleting_set(true).gone(first).commit("B", &[]).gone(second).finish();
    judge(&prod, &dev).assert_passes();
    judge(&dev, &prod).assert_breaks(Rule::Termination, "dev");
}

#[test]
fn applications_that_separate_edits_drop_go_in_no_order() {
    let (dev, prod) = (argocd("Application", "dev"), argocd("Application", "prod"));
    let judge = |edited: &Key| {
        let mut scene = Scene::dev_then_prod();
        scene.set(SET, Strategy { steps: vec![step(&["dev"]), step(&["prod"])], reverse_deletion: true });
        scene.deliver("dev").deliver("prod").edit(&argocd("ApplicationSet", SET), Verb::Patch);
        scene.gone(&dev).edit(edited, Verb::Patch).gone(&prod).finish()
    };
    judge(&argocd("ApplicationSet", SET)).assert_passes();
    judge(&prod).assert_breaks(Rule::Termination, "dev");
}

#[test]
fn reverse_deletion_waits_until_the_later_step_is_gone() {
    let (mut scene, prod) = (deleting_set(true), argocd("Application", "prod"));
    begin_deletion(&mut scene, &prod, "resources-finalizer.argocd.argoproj.io");
    scene.gone(&argocd("Application", "dev")).gone(&prod).finish().assert_breaks(Rule::Termination, "dev");
}

#[rstest]
#[case::awaits_confirmation(|object: &mut Object| object.marks = marked("Delete=confirm"))]
#[case::has_a_foreign_finalizer(|object: &mut Object| (object.deleting, object.finalizers) = (true, vec!["a.b/c".into()]))]
fn what_delays_one_deletion_does_not_excuse_another(#[case] delay: fn(&mut Object)) {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").start("prod", by_rollout()).write_with(&config("prod"), delay);
    scene.report("prod", "Succeeded", &[synced(&config("prod"))]).healthy("prod");
    for name in ["dev", "prod"] {
        let key = argocd("Application", name);
        begin_deletion(scene.edit(&key, Verb::Delete), &key, "resources-finalizer.argocd.argoproj.io");
        scene.update(name, |view| view.deleting = true);
    }
    scene.finish().assert_breaks(Rule::Termination, "dev");
}

#[test]
fn a_second_deletion_does_not_make_the_first_one_late() {
    let (dev, prod) = (argocd("Application", "dev"), argocd("Application", "prod"));
    let mut scene = deleting_set(true);
    scene.gone(&prod).gone(&dev).edit(&prod, Verb::Apply).create("prod", None).edit(&prod, Verb::Delete);
    scene.gone(&prod).finish().assert_passes();
}

#[rstest]
fn a_deletion_may_wait_for_its_held_hook(#[values("PostDelete", "post-delete")] hook: &str) {
    let (mut scene, job) = (deleting(), Key::new("batch", "Job", NAMESPACE, "goodbye"));
    scene
        .commit_file("B", "app/hook.yaml", manifest(&job, ""))
        .push(Event::Decide { target: "goodbye".into(), fate: Fate::Hold });
    scene.write_with(&job, |object| {
        (object.marks.hook, object.work) = (Some(hook.into()), Some(Work::Pending))
    });
    scene.finish().assert_passes();
}

#[rstest]
#[case::unconfirmed(true, None, true)]
#[case::confirmed_before_the_deletion(true, Some("2025-01-15T11:00Z"), true)]
#[case::confirmed(true, Some("2025-01-15T12:00Z"), false)]
#[case::on_a_release_that_ignores_the_option(false, None, false)]
fn delete_confirm_on_an_application_holds_its_deletion(
    #[case] is_flagged: bool,
    #[case] approval: Option<&str>,
    #[case] may_wait: bool,
) {
    let mut scene = deleting();
    scene.update("app", |view| {
        view.sync_options = vec!["Delete=confirm".into()];
        view.resources[0].requires_confirmation = is_flagged;
        view.deleted_at = "2025-01-15T12:00Z".parse().ok();
        (view.deletion_approved, view.approved_at) =
            (approval.is_some(), approval.map(|at| at.parse().unwrap()));
    });
    if may_wait {
        scene.finish().assert_passes()
    } else {
        scene.finish().assert_breaks(Rule::Termination, "app")
    }
}
