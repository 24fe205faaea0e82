//! Syncs that would not end within any run.

use rstest::rstest;

use super::scene::{NAMESPACE, Scene, by, by_auto_sync, config, outcome};
use crate::history::{AutoSync, Basis, Event, Fate, Key, Object, Retry, Rule, Work};

const ENDLESS: Retry = Retry { wait_seconds: 2, remaining_seconds: None, refreshes: false };
const SLOW: Retry = Retry { wait_seconds: 600, remaining_seconds: Some(3_000), refreshes: false };

fn fail(scene: &mut Scene, retry: Retry) -> &mut Scene {
    scene.report("app", "Running", &[outcome(&config("app"), "SyncFailed", "Failed")]).amend(|state| {
        (state.retry_due, state.retry, state.revision.commits) = (true, Some(retry), vec!["sha-B".into()]);
    })
}

fn retry(scene: &mut Scene, retry: Retry) -> &mut Scene {
    fail(scene.update("app", |view| view.state.get_or_insert_default().retry_due = false), retry)
}

fn failing(retry: Retry) -> Scene {
    let mut scene = Scene::automated(AutoSync::default());
    fail(scene.announce("B", &["app"]).start("app", by_auto_sync()), retry);
    scene
}

#[test]
fn an_endless_retry_is_rightly_waiting_once_it_has_failed_again() {
    failing(ENDLESS).finish().assert_still_moving();
    retry(&mut failing(ENDLESS), ENDLESS).finish().assert_passes();
}

#[test]
fn a_short_series_is_waited_out_and_a_slow_one_is_not() {
    let short = Retry { remaining_seconds: Some(60), ..ENDLESS };
    retry(&mut failing(short), short).finish().assert_still_moving();
    failing(SLOW).finish().assert_passes();
}

#[rstest]
#[case(ENDLESS, Basis::Intent)]
#[case(Retry { refreshes: true, ..ENDLESS }, Basis::Documented)]
fn retries_may_not_keep_a_newer_change_out(#[case] policy: Retry, #[case] basis: Basis) {
    failing(policy).announce("C", &["app"]).finish().assert_still_moving();
    let judgement = retry(failing(policy).announce("C", &["app"]), policy).finish();
    judgement.assert_breaks(Rule::Progress, "app");
    let violation = &judgement.violations[0];
    assert_eq!((violation.basis, violation.should.contains("deliberate")), (basis, basis == Basis::Intent));
}

#[test]
fn a_long_back_off_keeps_a_newer_change_out_unless_its_retry_will_take_that() {
    failing(SLOW).announce("C", &["app"]).finish().assert_breaks(Rule::Progress, "app");
    failing(Retry { refreshes: true, ..SLOW }).announce("C", &["app"]).finish().assert_passes();
}

#[rstest]
#[case::held(|object: &mut Object| object.work = Some(Work::Pending), true)]
#[case::paused(|object: &mut Object| object.work = Some(Work::Suspended), true)]
#[case::ignored(|object: &mut Object| (object.work, object.marks.ignores_health) = (Some(Work::Pending), true), false)]
fn a_wave_may_wait_for_ever_for_a_workload_whose_health_counts(
    #[case] state: fn(&mut Object),
    #[case] counts: bool,
) {
    let (mut scene, web) = (Scene::lone(), Key::new("apps", "Deployment", NAMESPACE, "web"));
    scene
        .push(Event::Decide { target: "web".into(), fate: Fate::Hold })
        .start("app", by("admin"))
        .write_with(&web, state);
    let judgement = scene.report("app", "Running", &[outcome(&web, "Synced", "Running")]).finish();
    if counts { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Termination, "app") }
}
