//! What the checker cannot account for is inconclusive.

use rstest::rstest;

use super::scene::{NAMESPACE, SET, Scene, argocd, by, by_rollout, config, limited, step, synced};
use crate::history::{Event, Key, Object, Request, Rule, Strategy, Verb, Work};

fn rolled_out() -> Scene {
    let mut scene = Scene::dev_then_prod();
    scene.deliver("dev").deliver("prod");
    scene
}

fn by_manager(name: &str) -> impl FnOnce(&mut Object) {
    |object| object.manager = Some(name.to_owned())
}

#[test]
fn a_write_with_no_cause_is_cited() {
    let mut scene = rolled_out();
    let line = scene.write_with(&config("prod"), by_manager("kubectl-edit")).line();
    scene
        .finish()
        .assert_inconclusive(&format!("ConfigMap/prod of prod was written at line {line} by kubectl-edit"));
    rolled_out().gone(&config("prod")).finish().assert_inconclusive("was deleted");
}

#[test]
fn a_write_may_be_the_scenario_s_or_a_kubernetes_controller_s() {
    let key = config("prod");
    rolled_out().edit(&key, Verb::Patch).write_with(&key, by_manager("rollcheck")).finish().assert_passes();
    rolled_out().write_with(&key, by_manager("kube-controller-manager")).finish().assert_passes();
    rolled_out().command(&["app", "patch-resource", "prod"]).write(&key).finish().assert_passes();
}

#[test]
fn an_edit_or_a_command_does_not_cover_another_s_write() {
    let (key, why) = (config("prod"), "accounts for that");
    rolled_out()
        .edit(&key, Verb::Patch)
        .write_with(&key, by_manager("other"))
        .finish()
        .assert_inconclusive(why);
    rolled_out().edit(&key, Verb::Patch).gone(&key).finish().assert_inconclusive(why);
    rolled_out().command(&["app", "get", "prod"]).write(&key).finish().assert_inconclusive(why);
}

#[rstest]
fn only_a_job_that_expires_may_go_by_itself(#[values(true, false)] expires: bool) {
    let (mut scene, job) = (Scene::lone(), Key::new("batch", "Job", NAMESPACE, "job"));
    scene
        .start("app", by("admin"))
        .write(&config("app"))
        .write_with(&job, |object| (object.expires, object.work) = (expires, Some(Work::Ready)));
    let judgement = scene.report("app", "Succeeded", &[synced(&job)]).gone(&job).finish();
    if expires {
        judgement.assert_passes()
    } else {
        judgement.assert_inconclusive("Job/job of app was deleted")
    }
}

#[rstest]
#[case::a_stranger(by("someone"))]
fn a_sync_that_nobody_asked_for_is_no_pass_even_in_order(#[case] request: Request) {
    let mut scene = Scene::dev_then_prod();
    scene
        .deliver("dev")
        .sync_as("prod", request)
        .healthy("prod")
        .finish()
        .assert_inconclusive("the sync of prod");
}

#[test]
fn a_command_asks_for_one_sync_of_the_applications_that_it_picks() {
    let synced_after = |args: &[&str], times: usize| {
        let mut scene = Scene::dev_then_prod();
        scene.deliver("dev").command(args);
        for _ in 0..times {
            scene.sync_as("prod", by("someone"));
        }
        scene.healthy("prod").finish()
    };
    synced_after(&["app", "sync", "argocd/prod"], 1).assert_passes();
    synced_after(&["app", "sync", "-l", "env=prod"], 1).assert_passes();
    synced_after(&["app", "sync", "dev"], 1).assert_inconclusive("the sync of prod");
    synced_after(&["app", "sync", "prod"], 2).assert_inconclusive("the sync of prod");
}

#[test]
fn a_resource_that_comes_into_sync_must_have_been_written() {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").start("prod", by_rollout()).report("prod", "Succeeded", &[synced(&config("prod"))]);
    scene.healthy("prod").finish().assert_inconclusive("no write to it was recorded");
}

#[test]
fn a_resource_that_no_watch_covers_is_no_pass() {
    let (mut scene, foreign) = (Scene::lone(), Key::new("", "ConfigMap", "default", "shared"));
    scene.start("app", by("admin")).write(&config("app")).report("app", "Succeeded", &[synced(&foreign)]);
    scene.finish().assert_inconclusive("put ${id} in its name");
}

#[test]
fn a_commit_that_changes_an_object_must_have_changed_the_rendering() {
    let mut scene = rolled_out();
    scene
        .commit_file("B", "lib/shared.txt", "B".into())
        .compare("prod", "OutOfSync", "Healthy")
        .deliver("prod");
    scene.finish().assert_inconclusive("commit B changed ConfigMap/prod");
}

#[test]
fn a_rollout_must_sync_or_hold_an_application() {
    let mut empty = Scene::new();
    empty.commit("A", &[]).set(SET, Strategy { steps: vec![step(&["dev"])], reverse_deletion: false });
    empty.finish().assert_inconclusive("no application ever existed");

    let gated = || Scene::rolling(&[limited(&["dev"], "0")]);
    gated().finish().assert_passes();
    gated().compare("dev", "Unknown", "Healthy").finish().assert_inconclusive("no rollout was tested");
}

#[rstest]
#[case::an_application("Application", "prdo", Some("did you mean `prod`?"))]
#[case::an_object("ConfigMap", "pord", Some("did you mean `ConfigMap/prod`?"))]
#[case::another_kind("Secret", "nothing-alike", Some("check its spelling"))]
#[case::one_that_came_to_exist("ConfigMap", "prod", None)]
fn a_name_that_never_existed_is_a_mistake(
    #[case] kind: &str,
    #[case] name: &str,
    #[case] advice: Option<&str>,
) {
    let judgement = rolled_out().push(Event::Undeclared { kind: kind.into(), name: name.into() }).finish();
    advice.map_or_else(|| judgement.assert_passes(), |advice| judgement.assert_inconclusive(advice));
}

#[test]
fn each_rule_counts_the_cases_that_it_judged() {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").deliver("prod").edit(&argocd("ApplicationSet", SET), Verb::Patch);
    let judged = scene.finish().judged;
    let counts = [Rule::Order, Rule::Progress, Rule::Termination, Rule::Window].map(|rule| judged[&rule]);
    assert_eq!((counts, judged.len()), ([2, 2, 4, 0], Rule::ALL.len()));
}

#[test]
fn an_application_that_argo_cd_has_stopped_looking_at_is_no_pass() {
    rolled_out().commit("B", &["dev"]).finish().assert_inconclusive("is not compared with commit B");
    rolled_out().compare("dev", "Synced", "Progressing").finish().assert_inconclusive("stays Progressing");
}

#[test]
fn the_sync_of_an_outsider_does_not_test_a_rollout() {
    let mut scene = Scene::lone();
    scene.set(SET, Strategy { steps: vec![step(&["dev"])], reverse_deletion: false });
    scene.sync_as("app", by("admin")).healthy("app").finish().assert_inconclusive("no rollout was tested");
}

#[test]
fn auto_sync_accounts_for_a_sync_only_until_argo_cd_knows_that_it_is_off() {
    let judged = |rounds: u32| {
        let mut scene = Scene::lone();
        scene
            .update("app", |view| view.automated = true)
            .update("app", |view| view.automated = false)
            .rounds(rounds, 100);
        scene.sync_as("app", Request { automated: true, ..by("") }).healthy("app").finish()
    };
    judged(0).assert_passes();
    judged(1).assert_breaks(Rule::Unasked, "app");
}
