use rstest::rstest;

use super::scene::{Scene, argocd, by, by_rollout, config, step, synced};
use crate::history::{Event, Project, Purpose, Rule, Verb, Window};

fn deny(schedule: &str) -> Window {
    Window {
        kind: "deny".into(),
        schedule: schedule.into(),
        duration: "1h".into(),
        applications: vec!["*".into()],
        ..Window::default()
    }
}

fn always() -> Window {
    deny("* * * * *")
}

/// `app` awaits commit B, and a barrier has followed the window's edit.
fn under(window: Window) -> Scene {
    let mut scene = Scene::rolling(&[step(&["app"])]);
    scene.deliver("app").windows(&[window]).rounds(1, 200).announce("B", &["app"]);
    scene
}

#[test]
fn an_apply_under_a_deny_window_breaks_it() {
    under(always()).deliver("app").finish().assert_breaks(Rule::Window, "app");
}

#[test]
fn waiting_for_a_window_is_no_stall() {
    under(always()).finish().assert_passes();
}

#[test]
fn a_window_for_other_applications_forbids_nothing() {
    let window = Window { applications: vec!["other-*".into()], ..always() };
    under(window).deliver("app").finish().assert_passes();
}

#[test]
fn a_parked_operation_is_not_an_apply_and_does_not_hang() {
    let mut scene = under(always());
    scene.start("app", by_rollout()).report("app", "Running", &[synced(&config("app"))]);
    scene.finish().assert_passes();
}

#[test]
fn manual_sync_admits_a_person_and_not_the_rollout() {
    let lenient = || under(Window { manual_sync: true, ..always() });
    lenient().sync_as("app", by("admin")).healthy("app").finish().assert_passes();
    lenient().deliver("app").finish().assert_breaks(Rule::Window, "app");
    under(always()).sync_as("app", by("admin")).healthy("app").finish().assert_breaks(Rule::Window, "app");
}

#[test]
fn a_write_that_no_sync_lists_breaks_it_unless_it_is_the_harness_s() {
    let key = config("app");
    under(always()).write(&key).finish().assert_breaks(Rule::Window, "app");
    under(always()).edit(&key, Verb::Patch).write(&key).finish().assert_passes();
}

#[test]
fn a_new_window_counts_from_the_next_barrier() {
    let mut scene = Scene::rolling(&[step(&["app"])]);
    scene.windows(&[always()]).wait(60_000).deliver("app").finish().assert_passes();
}

#[test]
fn a_barrier_that_began_before_the_edit_does_not_make_it_count() {
    let mut scene = Scene::rolling(&[step(&["app"])]);
    scene.push(Event::BarrierBegan { purpose: Purpose::Nudge }).windows(&[always()]);
    scene.push(Event::BarrierEnded).deliver("app").finish().assert_passes();
}

#[test]
fn a_lifted_window_admits_a_sync_at_once_and_then_calls_for_one() {
    under(always()).windows(&[]).deliver("app").finish().assert_passes();
    under(always()).windows(&[]).finish().assert_breaks(Rule::Progress, "app");
}

#[test]
fn a_write_is_judged_by_the_window_of_its_time_however_late_it_is_recorded() {
    let judge = |before: &[Window], after: &[Window]| {
        let mut scene = Scene::rolling(&[step(&["app"])]);
        scene
            .windows(before)
            .rounds(1, 200)
            .deliver("app")
            .windows(after)
            .record_late(&config("app"))
            .finish()
    };
    judge(&[always()], &[]).assert_breaks(Rule::Window, "app");
    judge(&[], &[always()]).assert_passes();
}

#[test]
fn an_apply_is_judged_only_clear_of_a_cron_edge() {
    let from_one_minute_in = || under(deny("1 12 * * *"));
    from_one_minute_in().wait(61_000).deliver("app").finish().assert_passes();
    from_one_minute_in().wait(63_000).deliver("app").finish().assert_breaks(Rule::Window, "app");
}

#[rstest]
#[case::with_overrun(true, &[])]
#[case::without_overrun(false, &[(Rule::Window, Some("app"))])]
fn a_sync_that_runs_into_a_window(#[case] sync_overrun: bool, #[case] broken: &[(Rule, Option<&str>)]) {
    let mut scene = under(Window { sync_overrun, ..deny("1 12 * * *") });
    scene.start("app", by_rollout()).wait(70_000).write(&config("app"));
    scene.report("app", "Succeeded", &[synced(&config("app"))]).healthy("app");
    assert_eq!(scene.finish().broken(), broken);
}

#[rstest]
#[case::moved_under_the_window_afterwards("other", "rc-test", &[])]
#[case::moved_away_afterwards("rc-test", "other", &[(Rule::Window, Some("app"))])]
fn a_write_is_judged_by_the_destination_of_its_time(
    #[case] then: &str,
    #[case] later: &str,
    #[case] broken: &[(Rule, Option<&str>)],
) {
    let mut scene = Scene::lone();
    let window = Window { applications: Vec::new(), namespaces: vec!["rc-test".into()], ..always() };
    scene.update("app", |view| view.namespace = then.into()).windows(&[window]).rounds(1, 200);
    scene.sync_as("app", by("admin")).healthy("app").update("app", |view| view.namespace = later.into());
    assert_eq!(scene.finish().broken(), broken);
}

#[test]
fn a_write_under_a_window_that_cannot_be_read_is_no_pass() {
    under(deny("at night")).deliver("app").finish().assert_inconclusive("cannot be read");
}

/// `app` awaits commit B, and the project `global` denies every sync.
fn beside_a_global_project(is_inherited: bool) -> Scene {
    let mut scene = Scene::rolling(&[step(&["app"])]);
    let global = Project { name: "global".into(), windows: vec![always()], ..Project::default() };
    let global_projects = Vec::from_iter(is_inherited.then(|| global.name.clone()));
    scene.deliver("app").push(Event::Project(global));
    scene.push(Event::Project(Project { name: "team".into(), windows: Vec::new(), global_projects }));
    scene.rounds(1, 200).announce("B", &["app"]);
    scene
}

#[test]
fn a_global_project_s_window_holds_only_the_projects_that_inherit_it() {
    beside_a_global_project(true).finish().assert_passes();
    beside_a_global_project(true).deliver("app").finish().assert_breaks(Rule::Window, "app");
    beside_a_global_project(false).finish().assert_breaks(Rule::Progress, "app");
}

#[test]
fn a_global_project_s_window_goes_with_it() {
    let deleted = || {
        let (mut scene, global) = (beside_a_global_project(true), argocd("AppProject", "global"));
        scene.write(&global).edit(&global, Verb::Delete).gone(&global);
        scene
    };
    deleted().deliver("app").finish().assert_passes();
    deleted().finish().assert_breaks(Rule::Progress, "app");
}
