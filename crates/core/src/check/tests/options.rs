//! The controllers' options, and git going away.

use rollcheck_argocd::Param;
use rstest::rstest;

use super::scene::{NAMESPACE, Scene, argocd, by, outcome};
use crate::history::{Event, Fate, Key, Rule, Work};
use crate::trace::Trace;

fn with(mut scene: Scene, param: Param, value: &str) -> Scene {
    scene.history.header.options.0.insert(param.key.to_owned(), value.to_owned());
    scene
}

/// The sync of `app` waits for an object that the scenario has decided on.
fn awaiting(key: &Key, fate: Fate) -> Scene {
    let mut scene = Scene::lone();
    scene.push(Event::Decide { target: key.name().into(), fate }).start("app", by("admin"));
    scene.write_with(key, |object| object.work = Some(Work::Pending));
    scene.report("app", "Running", &[outcome(key, "Synced", "Running")]);
    scene
}

#[test]
fn a_sync_must_end_once_its_time_is_up() {
    let held = |seconds| {
        let scene = awaiting(&Key::new("apps", "Deployment", NAMESPACE, "web"), Fate::Hold);
        with(scene, Param::SYNC_TIMEOUT, seconds)
    };
    held("5").finish_after(8, 1_500).assert_still_moving();
    held("5").finish_after(12, 1_500).assert_breaks(Rule::Termination, "app");
    held("600").finish_after(12, 1_500).assert_passes();
    held("0").finish_after(12, 1_500).assert_passes();
}

#[rstest]
#[case("", "PersistentVolumeClaim", Fate::Hold)]
#[case("", "Service", Fate::Fail)]
#[case("networking.k8s.io", "Ingress", Fate::Hold)]
fn a_claim_or_an_address_is_waited_for_unless_it_is_held(
    #[case] group: &str,
    #[case] kind: &str,
    #[case] fate: Fate,
) {
    let key = Key::new(group, kind, NAMESPACE, "web");
    awaiting(&key, fate).finish().assert_passes();
    awaiting(&key, Fate::Release).finish().assert_still_moving();
}

#[test]
fn an_application_is_found_in_another_namespace_only_if_that_is_admitted() {
    let key = Key::new("argoproj.io", "Application", "team-a", "app");
    let found = |namespaces| {
        let mut scene = with(Scene::new(), Param::NAMESPACES, namespaces);
        Trace::of(&scene.write(&key).history).argocd_key("Application", "app")
    };
    assert_eq!(found("other, team-*"), key);
    assert_eq!(found("other"), argocd("Application", "app"));
}

#[test]
fn only_an_outage_of_git_that_the_scenario_made_is_judged() {
    let complain = |scene: &mut Scene, message: &str| {
        scene.update("dev", |view| view.conditions = vec![format!("ComparisonError: {message}")]);
        scene.update("dev", |view| view.conditions.clear());
    };
    let judged = |acts: &[bool], rounds, message| {
        let mut scene = Scene::second_commit();
        for reachable in acts {
            scene.push(Event::Git { reachable: *reachable });
        }
        complain(scene.rounds(rounds, 100), message);
        scene.deliver("prod").deliver("dev").finish()
    };
    let gone = "failed to list refs: repository not found";
    judged(&[false], 1, gone).assert_breaks(Rule::Order, "prod");
    // A comparison may have begun before git came back.
    judged(&[false, true], 0, gone).assert_breaks(Rule::Order, "prod");
    judged(&[false, true], 1, gone).assert_inconclusive("could not reach");
    judged(&[], 0, gone).assert_inconclusive("could not reach");
    judged(&[false], 1, "code = Unavailable").assert_inconclusive("could not reach");
}
