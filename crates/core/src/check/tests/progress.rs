use rstest::rstest;

use super::scene::{NAMESPACE, SET, Scene, by, by_rollout, config, limited, outcome, step, synced};
use crate::history::{
    Controller, Ending, Event, Fate, Key, Purpose, Request, Rule, Set, Strategy, Verdict, Work,
};
use crate::trace::{ClusterState, Trace};

/// `dev` is done, and nothing holds `prod`.
fn prod_is_due() -> Scene {
    let mut scene = Scene::second_commit();
    scene.deliver("dev");
    scene
}

/// `dev` is synced, and its Deployment is not yet ready.
fn coming_up(fate: Fate) -> Scene {
    let mut scene = Scene::second_commit();
    scene.push(Event::Decide { target: "dev".into(), fate }).start("dev", by_rollout());
    let deployment = Key::new("apps", "Deployment", NAMESPACE, "dev-web");
    scene.write(&config("dev")).write_with(&deployment, |object| object.work = Some(Work::Pending));
    scene.report("dev", "Succeeded", &[synced(&config("dev")), synced(&deployment)]);
    scene.lists("dev", &deployment).compare("dev", "Synced", "Progressing");
    scene
}

#[test]
fn three_quiet_rounds_over_three_seconds_show_a_stall() {
    prod_is_due().finish_after(3, 1_000).assert_breaks(Rule::Progress, "prod");
}

#[rstest]
#[case::no_rounds(0, 0)]
#[case::too_few_rounds(2, 30_000)]
#[case::too_short_a_span(10, 200)]
fn less_is_no_stall(#[case] rounds: u32, #[case] millis_each: u64) {
    prod_is_due().finish_after(rounds, millis_each).assert_still_moving();
}

#[test]
fn argo_cd_gets_longer_to_hear_of_a_crd() {
    let unseen = || {
        let mut scene = prod_is_due();
        let crd = Key::new("apiextensions.k8s.io", crate::argocd::CRD, "", "widgets.example.com");
        scene.write(&crd).differs("dev", &crd, false);
        scene
    };
    let state = |mut scene: Scene, rounds| Trace::of(&scene.rounds(rounds, 1_500).history).cluster_state();
    assert_eq!(state(unseen(), 3), ClusterState::Moving);
    assert!(matches!(state(unseen(), 8), ClusterState::Standstill(_)));
}

#[test]
fn progress_starts_the_count_again() {
    prod_is_due().rounds(2, 2_000).claim("prod", "Pending").finish_after(2, 2_000).assert_still_moving();
}

#[test]
fn a_round_in_which_something_moved_does_not_count() {
    let mut scene = prod_is_due();
    scene.push(Event::BarrierBegan { purpose: Purpose::Nudge }).claim("prod", "Pending");
    scene.push(Event::BarrierEnded).finish_after(2, 2_000).assert_still_moving();
}

#[test]
fn cycling_through_statuses_is_not_progress() {
    let mut scene = prod_is_due();
    for _ in 0..4 {
        scene.claim("prod", "Waiting").claim("prod", "Pending").rounds(1, 1_000);
    }
    scene.finish_after(0, 0).assert_breaks(Rule::Progress, "prod");
}

#[test]
fn syncing_the_same_thing_for_ever_is_not_progress() {
    let mut scene = prod_is_due();
    for _ in 0..10 {
        scene.start("dev", by_rollout()).report("dev", "Succeeded", &[synced(&config("dev"))]);
        scene.rounds(1, 1_000);
    }
    assert_eq!(
        scene.finish_after(0, 0).broken(),
        [(Rule::Progress, Some("prod")), (Rule::Loop, Some("dev"))]
    );
}

#[test]
fn a_slow_sync_is_no_stall() {
    prod_is_due().start("prod", by_rollout()).finish_after(5, 1_000).assert_still_moving();
}

#[test]
fn rounds_during_a_sync_do_not_count_once_it_has_ended() {
    let mut scene = Scene::second_commit();
    scene.start("dev", by_rollout()).write(&config("dev")).healthy("dev").rounds(5, 1_000);
    scene.report("dev", "Succeeded", &[synced(&config("dev"))]).finish_after(1, 1_000).assert_still_moving();
}

#[test]
fn a_retry_that_is_due_is_no_stall() {
    let mut scene = prod_is_due();
    scene.start("prod", by_rollout());
    scene.report("prod", "Running", &[outcome(&config("prod"), "SyncFailed", "Failed")]);
    scene.await_retry("prod").finish().assert_still_moving();
}

#[test]
fn the_rounds_of_a_back_off_do_not_count_against_the_retry() {
    let mut scene = prod_is_due();
    scene.start("prod", by_rollout()).report("prod", "Running", &[]).await_retry("prod").rounds(20, 1_000);
    scene.update("prod", |view| view.state.get_or_insert_default().retry_due = false);
    scene.finish_after(1, 100).assert_still_moving();
}

#[test]
fn a_held_workload_is_a_reason_to_wait() {
    coming_up(Fate::Hold).finish().assert_passes();
}

#[test]
fn a_released_workload_is_still_on_its_way() {
    coming_up(Fate::Release).finish().assert_still_moving();
}

#[test]
fn a_manual_gate_waits_for_a_person_and_no_longer() {
    let at_the_gate = || {
        let mut scene = Scene::rolling(&[step(&["dev"]), limited(&["qa"], "0"), step(&["prod"])]);
        scene.deliver("dev");
        scene
    };
    at_the_gate().finish().assert_passes();
    at_the_gate().deliver("prod").finish().assert_breaks(Rule::Order, "prod");
    at_the_gate().sync_as("qa", by("admin")).healthy("qa").finish().assert_breaks(Rule::Progress, "prod");
}

#[test]
fn a_free_place_under_max_update_must_be_used() {
    let mut scene = Scene::rolling(&[limited(&["a", "b", "c"], "2")]);
    scene.sync("a").compare("a", "Synced", "Progressing").finish().assert_breaks(Rule::Progress, "b");
}

#[test]
fn drift_must_be_repaired() {
    let judgement = prod_is_due().deliver("prod").compare("prod", "OutOfSync", "Healthy").finish();
    judgement.assert_breaks(Rule::Progress, "prod");
    assert!(judgement.violations[0].message.contains("drifted"));
}

#[test]
fn a_difference_that_its_sync_left_is_owed_no_further_sync() {
    prod_is_due().sync("prod").compare("prod", "OutOfSync", "Healthy").finish().assert_passes();
}

#[test]
fn an_application_that_cannot_be_compared_is_owed_no_sync() {
    prod_is_due().compare("prod", "Unknown", "Healthy").finish().assert_passes();
}

#[test]
fn outside_a_set_only_an_automated_application_is_owed_a_sync() {
    let automated = || {
        let mut scene = Scene::lone();
        scene.update("app", |view| view.automated = true);
        scene
    };
    Scene::lone().finish().assert_passes();
    automated().finish().assert_breaks(Rule::Progress, "app");
    automated().sync_as("app", Request { automated: true, ..by("") }).healthy("app").finish().assert_passes();
}

#[test]
fn a_crashed_controller_breaks_progress() {
    let ending = Ending::Crashed { controller: Controller::ApplicationSet, log: "nil map".into() };
    let judgement = prod_is_due().end(ending);
    assert_eq!((judgement.verdict, judgement.broken()), (Verdict::Violation, vec![(Rule::Progress, None)]));
}

#[test]
fn a_round_may_skip_only_what_an_earlier_one_saw_as_it_is() {
    let dormant = |scene: &mut Scene| {
        let mut trace = Trace::new(scene.history.header.clone());
        scene.history.records.iter().for_each(|(line, record)| trace.push(*line, record));
        Vec::from_iter(trace.dormant().into_iter().map(str::to_owned))
    };
    assert!(dormant(&mut prod_is_due()).is_empty());
    assert_eq!(dormant(prod_is_due().rounds(1, 100)), ["dev"]);
    assert_eq!(dormant(Scene::second_commit().claim("prod", "Waiting").rounds(1, 100)), ["prod"]);
    assert!(dormant(prod_is_due().rounds(1, 100).write(&config("dev"))).is_empty());
    assert!(dormant(prod_is_due().rounds(1, 100).commit("C", &[])).is_empty());
}

#[rstest]
#[case::comes_and_goes(true)]
#[case::has_gone_for_good(false)]
fn a_set_may_wait_for_an_application_that_it_cannot_make_while_its_error(#[case] returns: bool) {
    let mut scene = prod_is_due();
    let strategy = Strategy { steps: vec![step(&["dev"]), step(&["prod"])], reverse_deletion: false };
    let says = |error: Option<&str>| {
        let (strategy, error) = (strategy.clone(), error.map(str::to_owned));
        Event::Set(Set { name: SET.into(), strategy, error, ..Set::default() })
    };
    for _ in 0..if returns { 8 } else { 1 } {
        scene.push(Event::BarrierBegan { purpose: Purpose::Nudge }).wait(1_500);
        scene.push(says(Some("application references project absent which does not exist")));
        scene.push(says(None)).push(Event::BarrierEnded);
    }
    match returns {
        true => assert_eq!(scene.finish_after(0, 0).violations.len(), 0),
        false => scene.finish().assert_breaks(Rule::Progress, "prod"),
    }
}
