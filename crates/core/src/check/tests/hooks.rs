use rstest::rstest;
use serde_json::json;

use super::scene::{NAMESPACE, Scene, argocd, by, by_auto_sync, config, outcome, synced};
use crate::history::{AutoSync, Event, Fate, Key, Marks, Request, Rule, Verb, Work};

fn job() -> Key {
    Key::new("batch", "Job", NAMESPACE, "task")
}

/// Commit B changes the ConfigMap, and adds a Job with these annotations.
fn with_hook(annotations: serde_json::Value) -> (Scene, Marks) {
    let mut scene = Scene::automated(AutoSync::default());
    let hook = json!({"kind": "Job", "metadata": {"name": "task", "annotations": annotations}});
    scene.commit_file("hook", "app/task.yaml", hook.to_string()).announce("B", &["app"]);
    (scene, Marks::read(|name| annotations[name].as_str()))
}

fn in_phase(phase: &str) -> (Scene, Marks) {
    with_hook(json!({"argocd.argoproj.io/hook": phase}))
}

/// A sync has started, of two hooks that share a `generateName`.
fn with_twins(kind: &str, phase: &str) -> (Scene, Marks) {
    let mut scene = Scene::automated(AutoSync::default());
    let annotations = json!({"argocd.argoproj.io/hook": phase});
    for twin in ["lint", "smoke"] {
        let metadata = json!({"generateName": "task-", "annotations": annotations});
        let hook = json!({"kind": kind, "metadata": metadata, "spec": twin});
        scene.commit_file(twin, &format!("app/{twin}.yaml"), hook.to_string());
    }
    scene.announce("B", &["app"]).start("app", by_auto_sync());
    (scene, Marks::read(|name| annotations[name].as_str()))
}

fn run(scene: &mut Scene, marks: &Marks, work: Work) {
    scene.write_with(&job(), |object| {
        (object.marks, object.work, object.digest) = (marks.clone(), Some(work), "job".into())
    });
}

fn succeed(scene: &mut Scene) -> &mut Scene {
    scene.report("app", "Succeeded", &[synced(&job()), synced(&config("app"))]).healthy("app")
}

#[rstest]
#[case::argo(json!({"argocd.argoproj.io/hook": "PostSync"}), true)]
#[case::helm(json!({"helm.sh/hook": "pre-install,pre-upgrade"}), true)]
#[case::test(json!({"helm.sh/hook": "test"}), false)]
#[case::on_failure(json!({"argocd.argoproj.io/hook": "SyncFail"}), false)]
#[case::on_deletion(json!({"argocd.argoproj.io/hook": "PostDelete"}), false)]
fn a_new_change_runs_the_hooks_of_a_sync(#[case] annotations: serde_json::Value, #[case] is_due: bool) {
    let judgement = with_hook(annotations).0.sync_as("app", by_auto_sync()).healthy("app").finish();
    if is_due { judgement.assert_breaks(Rule::Hooks, "app") } else { judgement.assert_passes() }
}

#[rstest]
fn hooks_that_share_a_generate_name_need_an_object_each(
    #[values(("batch", "Job"), ("argoproj.io", "Workflow"))] kind: (&str, &str),
    #[values(["task-1", "task-2"], ["task-1", "task-1"])] names: [&str; 2],
) {
    let (mut scene, marks) = with_twins(kind.1, "PreSync");
    let keys = names.map(|name| Key::new(kind.0, kind.1, NAMESPACE, name));
    // Only the sync's result tells of a Workflow.
    for (key, digest) in keys.iter().zip(["lint", "smoke"]).filter(|(key, _)| key.kind() == "Job") {
        scene.write_with(key, |object| {
            (object.marks, object.work, object.digest) = (marks.clone(), Some(Work::Ready), digest.into())
        });
    }
    let results = [synced(&keys[0]), synced(&keys[1]), synced(&config("app"))];
    let judgement = scene.write(&config("app")).report("app", "Succeeded", &results).healthy("app").finish();
    if names[0] == names[1] { judgement.assert_breaks(Rule::Hooks, "app") } else { judgement.assert_passes() }
}

#[rstest]
fn a_hook_does_not_succeed_for_its_twin(#[values(Work::Ready, Work::Failed)] first: Work) {
    let (mut scene, marks) = with_twins("Job", "PostSync");
    scene.write(&config("app"));
    let keys = ["task-1", "task-2"].map(|name| Key::new("batch", "Job", NAMESPACE, name));
    for (key, work) in keys.iter().zip([first, Work::Ready]) {
        scene.write_with(key, |object| (object.marks, object.work) = (marks.clone(), Some(work)));
    }
    let results = [synced(&keys[0]), synced(&keys[1]), synced(&config("app"))];
    let judgement = scene.report("app", "Succeeded", &results).healthy("app").finish();
    if first == Work::Ready { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Hooks, "app") }
}

#[rstest]
#[case::both_again(&[Work::Ready, Work::Ready], true)]
#[case::one_for_both(&[Work::Ready], false)]
#[case::one_fails_again(&[Work::Failed, Work::Ready], false)]
fn twins_are_counted_in_one_attempt(#[case] retried: &[Work], #[case] is_right: bool) {
    let (mut scene, marks) = with_twins("Job", "PostSync");
    let attempt = |scene: &mut Scene, name: &str, works: &[Work]| {
        let mut results = vec![synced(&config("app"))];
        for (twin, work) in works.iter().enumerate() {
            let key = Key::new("batch", "Job", NAMESPACE, &format!("task-{name}-{twin}"));
            scene.write_with(&key, |object| (object.marks, object.work) = (marks.clone(), Some(*work)));
            results.push(synced(&key));
        }
        results
    };
    let results = attempt(scene.write(&config("app")), "first", &[Work::Failed, Work::Ready]);
    scene.report("app", "Running", &results).await_retry("app").report("app", "Running", &[]);
    let results = attempt(&mut scene, "second", retried);
    let judgement = scene.report("app", "Succeeded", &results).healthy("app").finish();
    if is_right { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Hooks, "app") }
}

#[rstest]
fn a_write_that_is_recorded_after_a_commit_has_not_applied_it(#[values(true, false)] is_applied: bool) {
    let mut scene = Scene::lone();
    scene.sync_as("app", by("admin")).healthy("app").announce("B", &["app"]);
    scene.record_late(&config("app")).start("app", by("admin"));
    if is_applied {
        scene.write(&config("app"));
    }
    let judgement = scene.report("app", "Succeeded", &[synced(&config("app"))]).healthy("app").finish();
    let wanted = if is_applied { vec![] } else { vec![(Rule::Hooks, Some("app"))] };
    assert_eq!(judgement.broken(), wanted, "{judgement:#?}");
}

#[test]
fn only_a_person_may_choose_a_selective_sync() {
    let selective = |request| {
        in_phase("PreSync").0.sync_as("app", Request { partial: true, ..request }).healthy("app").finish()
    };
    selective(by("admin")).assert_passes();
    selective(by_auto_sync()).assert_breaks(Rule::Hooks, "app");
}

#[rstest]
#[case("PreSync", true)]
#[case("PostSync", false)]
#[case("SyncFail", false)]
#[case("Skip", false)]
fn only_a_pre_sync_hook_comes_before_the_resources(#[case] phase: &str, #[case] is_right: bool) {
    let (mut scene, marks) = in_phase(phase);
    run(scene.start("app", by_auto_sync()), &marks, Work::Ready);
    let judgement = succeed(scene.write(&config("app"))).finish();
    if is_right { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Hooks, "app") }
}

#[test]
fn resources_wait_until_the_hook_has_succeeded() {
    let (mut scene, marks) = in_phase("PreSync");
    run(scene.start("app", by_auto_sync()), &marks, Work::Pending);
    run(scene.write(&config("app")), &marks, Work::Ready);
    succeed(&mut scene).finish().assert_breaks(Rule::Hooks, "app");
}

#[test]
fn a_wave_of_plain_resources_waits_for_the_one_before() {
    let waves = |work| {
        let (mut scene, marks) = with_hook(json!({"argocd.argoproj.io/sync-wave": "-1"}));
        run(scene.start("app", by_auto_sync()), &marks, work);
        run(scene.write(&config("app")), &marks, Work::Ready);
        succeed(&mut scene).finish()
    };
    waves(Work::Ready).assert_passes();
    waves(Work::Pending).assert_breaks(Rule::Waves, "app");
}

#[test]
fn a_sync_that_succeeds_has_applied_what_its_change_altered() {
    let mut scene = Scene::automated(AutoSync::default());
    scene.announce("B", &["app"]).start("app", by_auto_sync()).report("app", "Succeeded", &[]);
    scene.finish().assert_breaks(Rule::Hooks, "app");
}

#[test]
fn a_hook_goes_as_its_policy_says() {
    let ended = || {
        let annotations = json!({"argocd.argoproj.io/hook": "PreSync", "argocd.argoproj.io/hook-delete-policy": "HookSucceeded"});
        let (mut scene, marks) = with_hook(annotations);
        run(scene.start("app", by_auto_sync()), &marks, Work::Ready);
        scene.write(&config("app"));
        scene
    };
    succeed(ended().gone(&job())).finish().assert_passes();
    succeed(&mut ended()).finish().assert_breaks(Rule::Hooks, "app");
}

#[test]
fn a_failed_hook_sets_off_the_sync_fail_hooks() {
    let (mut scene, marks) = in_phase("PreSync");
    let alarm = json!({"kind": "Job", "metadata": {"name": "alarm", "annotations": {"argocd.argoproj.io/hook": "SyncFail"}}});
    scene.commit_file("C", "app/alarm.yaml", alarm.to_string()).compare("app", "OutOfSync", "Healthy");
    scene.push(Event::Decide { target: "task".into(), fate: Fate::Fail });
    run(scene.start("app", by_auto_sync()), &marks, Work::Failed);
    scene
        .report("app", "Failed", &[outcome(&job(), "Synced", "Failed")])
        .finish()
        .assert_breaks(Rule::Hooks, "app");
}

#[test]
fn a_hook_runs_once_in_an_attempt() {
    let (mut scene, marks) = in_phase("PreSync");
    run(scene.start("app", by_auto_sync()), &marks, Work::Ready);
    run(scene.gone(&job()), &marks, Work::Ready);
    succeed(scene.write(&config("app"))).finish().assert_breaks(Rule::Hooks, "app");
}

#[rstest]
fn a_retry_runs_the_failed_hook_again(#[values(true, false)] does: bool) {
    let ((mut scene, marks), failure) = (in_phase("PreSync"), [outcome(&job(), "Synced", "Failed")]);
    run(scene.start("app", by_auto_sync()), &marks, Work::Failed);
    scene.report("app", "Running", &failure).await_retry("app").report("app", "Running", &[]).gone(&job());
    if does {
        run(&mut scene, &marks, Work::Failed);
    }
    let judgement = scene.report("app", "Failed", &failure).finish();
    if does { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Hooks, "app") }
}

#[rstest]
#[case::last(&["config", "hook"], true)]
#[case::too_soon(&["hook", "config"], false)]
#[case::never(&["config"], false)]
fn a_deletion_ends_with_its_post_delete_hook(#[case] order: &[&str], #[case] is_right: bool) {
    let ((mut scene, marks), key) = (in_phase("PostDelete"), argocd("Application", "app"));
    scene.sync_as("app", by_auto_sync()).healthy("app").rounds(1, 100).edit(&key, Verb::Delete);
    scene.write_with(&key, |object| object.deleting = true).update("app", |view| view.deleting = true);
    for next in order {
        if *next == "hook" { run(&mut scene, &marks, Work::Ready) } else { _ = scene.gone(&config("app")) }
    }
    let judgement = scene.gone(&key).finish();
    if is_right { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Hooks, "app") }
}

#[rstest]
fn a_sync_succeeds_only_when_its_last_hook_has(#[values(Work::Ready, Work::Failed)] work: Work) {
    let (mut scene, marks) = in_phase("PostSync");
    run(scene.start("app", by_auto_sync()).write(&config("app")), &marks, work);
    let judgement = succeed(&mut scene).finish();
    if work == Work::Ready { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Hooks, "app") }
}

#[test]
fn self_heal_owes_no_hooks_for_a_change_that_a_person_applied_without_them() {
    let (mut scene, _) = in_phase("PreSync");
    scene.update("app", |view| view.auto_sync = Some(AutoSync { self_heal: true, ..AutoSync::default() }));
    scene.sync_as("app", Request { skips_hooks: true, ..by("admin") }).healthy("app").compare(
        "app",
        "OutOfSync",
        "Healthy",
    );
    scene.sync_as("app", Request { partial: true, ..by_auto_sync() }).healthy("app").finish().assert_passes();
}
