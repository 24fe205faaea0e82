use rollcheck_core::check::Judgement;
use rollcheck_core::check::scene::{SET, Scene, by_rollout, config, limited, outcome, step, synced};
use rollcheck_core::history::{Control, Controller, Event, Key, Marks, Rule, Strategy, Verb};
use semver::Version;

use crate::catalog;
use crate::explore::cause::{self, Cause};

fn cause_on(version: &str, scene: &Scene, judgement: &Judgement) -> Cause {
    let (expectations, version) = (catalog::expectations(None).unwrap(), Version::parse(version).unwrap());
    cause::of(&judgement.violations[0], &scene.history, Some((&expectations, &version)))
}

#[test]
fn one_rule_broken_in_two_ways_has_two_causes() {
    let mut untold = Scene::dev_then_prod();
    untold.deliver("dev").deliver("prod").commit("B", &["dev", "prod"]).compare(
        "prod",
        "OutOfSync",
        "Healthy",
    );
    let judgement = untold.deliver("prod").deliver("dev").finish();
    assert_eq!(cause_on("3.4.3", &untold, &judgement).known_as, Some("revision/later-step-refreshed-first"));

    let mut blunt = Scene::second_commit();
    let judgement = blunt.start("dev", by_rollout()).claim("dev", "Progressing").deliver("prod").finish();
    let cause = cause_on("3.4.3", &blunt, &judgement);
    assert_eq!(
        cause.summary,
        "a step starts while an earlier application is in flight and called Progressing"
    );
    assert_eq!(cause.known_as, None);
}

#[test]
fn a_refresh_that_the_set_notices_a_pass_late_is_known_and_one_that_it_overlooks_is_new() {
    let untold = Some("revision/later-step-refreshed-first");
    for (at_the_grant, next, known_as) in
        [("Healthy", "Waiting", untold), ("Healthy", "Healthy", None), ("Waiting", "Waiting", None)]
    {
        let mut scene = Scene::second_commit();
        scene.claim("dev", at_the_grant).claim("prod", "Pending").start("prod", by_rollout());
        scene.claim("dev", next).write(&config("prod")).report(
            "prod",
            "Succeeded",
            &[synced(&config("prod"))],
        );
        let judgement = scene.healthy("prod").deliver("dev").finish();
        assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, known_as);
    }
}

#[test]
fn a_fault_is_known_only_on_the_versions_that_have_it_and_under_no_other_controller() {
    let mut scene = Scene::rolling(&[step(&["dev"]), step(&["qa"]), step(&["prod"])]);
    scene.deliver("dev").deliver("qa").deliver("prod").announce("B", &["dev", "prod"]);
    let judgement = scene.deliver("prod").deliver("dev").finish();

    let (old, new) = (cause_on("2.12.3", &scene, &judgement), cause_on("3.4.3", &scene, &judgement));
    assert_eq!((old.known_as, new.known_as), (Some("change/skips-a-step"), None));
    assert_eq!(old.summary, new.summary);
    assert_eq!(cause::of(&judgement.violations[0], &scene.history, None).known_as, None);
}

#[test]
fn a_place_that_a_newer_commit_frees_is_not_taken_for_another_fault_of_the_limit() {
    let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
    scene.deliver("one").sync("two").compare("two", "Synced", "Progressing");
    scene.commit("B", &["one", "two"]).compare("one", "OutOfSync", "Healthy");
    scene.compare("two", "OutOfSync", "Progressing").claim("two", "Waiting");
    let judgement = scene.deliver("one").deliver("two").finish();
    for version in ["2.12.3", "3.4.3"] {
        assert_eq!(cause_on(version, &scene, &judgement).known_as, Some("limits/commit-while-progressing"));
    }
}

#[test]
fn a_place_is_freed_in_the_same_way_if_the_running_sync_takes_the_newer_commit() {
    let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
    scene.start("two", by_rollout()).announce("B", &["one", "two"]).claim("two", "Waiting");
    scene.write(&config("two")).report("two", "Running", &[synced(&config("two"))]).deliver("one");
    let judgement = scene.report("two", "Succeeded", &[synced(&config("two"))]).healthy("two").finish();
    assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, Some("limits/commit-while-progressing"));
}

#[test]
fn an_application_that_is_counted_is_blamed_only_if_it_leaves_no_place_free() {
    for (claim, known_as) in [("Waiting", Some("limits/commit-while-progressing")), ("Progressing", None)] {
        let mut scene = Scene::rolling(&[limited(&["one", "two", "three"], "2")]);
        scene.deliver("one").deliver("two").sync("three").compare("three", "Synced", "Progressing");
        scene.commit("B", &["one", "two", "three"]).compare("three", "OutOfSync", "Progressing");
        scene
            .compare("one", "OutOfSync", "Healthy")
            .compare("two", "OutOfSync", "Healthy")
            .claim("three", claim);
        scene.sync("two").compare("two", "Synced", "Progressing").claim("two", "Progressing");
        let judgement = scene.deliver("one").healthy("two").deliver("three").finish();
        assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, known_as);
    }
}

#[test]
fn a_repeated_sync_that_takes_an_unnoticed_commit_past_the_limit_rides_along() {
    let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
    scene.deliver("two").start("two", by_rollout()).claim("two", "Healthy").commit("B", &["one", "two"]);
    scene.start("one", by_rollout());
    for name in ["two", "one"] {
        scene.write(&config(name)).report(name, "Succeeded", &[synced(&config(name))]);
    }
    let judgement = scene.healthy("one").healthy("two").finish();
    assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, Some("revision/overtakes"));
}

#[test]
fn a_place_that_is_lost_with_no_change_is_known_only_if_the_status_loops() {
    for (flips, known_as) in [(1, None), (5, Some("limits/held-wave"))] {
        let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
        scene.sync("two").compare("two", "Synced", "Progressing");
        for _ in 0..flips {
            scene.claim("two", "Pending").claim("two", "Waiting");
        }
        let judgement = scene.deliver("one").healthy("two").finish();
        assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, known_as);
    }
}

#[test]
fn a_stall_behind_a_limit_is_put_down_to_the_application_that_has_the_place() {
    let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
    let hook = Key::new("batch", "Job", "default", "hook");
    let marks = Marks { hook: Some("PreSync".into()), ..Marks::default() };
    scene.deliver("one").deliver("two").write_with(&hook, |object| object.marks = marks);
    scene.announce("B", &["one", "two"]).claim("one", "Waiting").claim("two", "Progressing");
    scene.start("two", by_rollout()).report("two", "Succeeded", &[synced(&config("two")), synced(&hook)]);
    let judgement = scene.finish();
    assert_eq!(judgement.violations[0].application.as_deref(), Some("two"));
    assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, Some("hooks/named-pre-sync"));
}

#[test]
fn a_place_that_a_newer_commit_has_freed_stays_so_through_a_repeated_sync() {
    let mut scene = Scene::rolling(&[limited(&["one", "two"], "1")]);
    scene.sync("two").announce("B", &["one", "two"]).claim("two", "Waiting");
    let judgement = scene.sync("two").deliver("one").healthy("two").finish();
    assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, Some("limits/commit-while-progressing"));
}

#[test]
fn an_application_that_differs_before_it_has_come_up_has_drifted_only_if_a_person_wrote_to_it() {
    for drifts in [true, false] {
        let mut scene = Scene::rolling(&[step(&["dev"])]);
        scene.sync("dev").compare("dev", "Synced", "Progressing").claim("dev", "Progressing");
        if drifts {
            scene.edit(&config("dev"), Verb::Delete).gone(&config("dev"));
        }
        let judgement = scene.compare("dev", "OutOfSync", "Healthy").finish();
        let known_as =
            (!judgement.violations.is_empty()).then(|| cause_on("3.4.3", &scene, &judgement).known_as);
        assert_eq!(known_as, drifts.then_some(Some("change/drift")));
    }
}

#[test]
fn an_edit_is_overlooked_whether_or_not_the_application_has_come_up() {
    for (health, claim, known_as) in [
        ("Healthy", "Healthy", Some("change/template-only")),
        ("Degraded", "Progressing", Some("change/template-only")),
        ("Healthy", "Waiting", None),
    ] {
        let mut scene = Scene::rolling(&[step(&["dev"])]);
        scene.sync("dev").compare("dev", "Synced", health).claim("dev", claim);
        scene.set(SET, Strategy { steps: vec![step(&["dev"])], reverse_deletion: false });
        scene.update("dev", |view| view.spec = "edited".into());
        let judgement = scene.compare("dev", "OutOfSync", health).finish();
        assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, known_as);
    }
}

#[test]
fn a_sync_that_applies_only_part_of_a_commit_is_put_down_to_its_hook_if_it_has_one() {
    let (hook, added) = (Key::new("batch", "Job", "default", "hook"), config("added"));
    for has_hook in [true, false] {
        let mut scene = Scene::rolling(&[step(&["dev"])]);
        let marks = Marks { hook: has_hook.then(|| "Sync".into()), ..Marks::default() };
        scene.deliver("dev").write_with(&hook, |object| object.marks = marks).announce("B", &["dev"]);
        scene.start("dev", by_rollout()).write(&added).claim("dev", "Progressing");
        scene.report("dev", "Succeeded", &[synced(&config("dev")), synced(&hook), synced(&added)]);
        let mut judgement = scene.finish();
        judgement.violations.retain(|violation| violation.rule == Rule::Progress);
        assert_eq!(
            cause_on("3.4.3", &scene, &judgement).known_as,
            has_hook.then_some("hooks/named-pre-sync")
        );
    }
}

#[test]
fn a_sync_that_hangs_is_put_down_to_a_restart_only_if_one_came_during_it() {
    for restarts in [true, false] {
        let mut scene = Scene::dev_then_prod();
        scene.start("dev", by_rollout());
        let act = if restarts { Control::Restart } else { Control::Resume };
        let judgement = scene.push(Event::Control { controller: Controller::Application, act }).finish();
        let known_as = cause_on("2.12.3", &scene, &judgement).known_as;
        assert_eq!(known_as, restarts.then_some("restarts/application-controller"));
    }
}

#[test]
fn a_sync_that_hangs_on_a_deleted_hook_is_known_only_beside_a_failed_resource() {
    let hook = Key::new("batch", "Job", "default", "hook");
    for (status, phase) in [("SyncFailed", "Failed"), ("Synced", "Succeeded")] {
        let mut scene = Scene::dev_then_prod();
        let marks = Marks { hook: Some("Sync".into()), ..Marks::default() };
        scene.start("dev", by_rollout()).write_with(&hook, |object| object.marks = marks).gone(&hook);
        let results = [outcome(&config("dev"), status, phase), outcome(&hook, "", "Running")];
        let judgement = scene.report("dev", "Running", &results).finish();
        let known_as = cause_on("2.12.3", &scene, &judgement).known_as;
        assert_eq!(known_as, (phase == "Failed").then_some("hooks/beside-a-failed-resource"));
    }
}

#[test]
fn a_sync_that_was_granted_before_a_commit_and_written_after_it_rides_along() {
    for is_granted_before in [true, false] {
        let mut scene = Scene::dev_then_prod();
        scene.deliver("dev").deliver("prod");
        if is_granted_before {
            scene.claim("prod", "Pending").announce("B", &["dev", "prod"]);
        } else {
            scene.announce("B", &["dev", "prod"]).claim("prod", "Pending");
        }
        let judgement = scene.deliver("prod").deliver("dev").finish();
        let known_as = cause_on("2.12.3", &scene, &judgement).known_as;
        assert_eq!(known_as, is_granted_before.then_some("revision/overtakes"));
    }
}
