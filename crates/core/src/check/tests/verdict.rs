//! From violations and an ending to a verdict.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rstest::rstest;
use semver::Version;

use super::scene::Scene;
use crate::history::{Ending, Event, Rule, Set, Verdict};
use crate::judge;

fn orderly() -> Scene {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").deliver("prod");
    scene
}

fn overtaken() -> Scene {
    let mut scene = Scene::second_commit();
    scene.deliver("prod").deliver("dev");
    scene
}

fn settled(mut scene: Scene) -> Scene {
    scene.rounds(1, 200).push(Event::Settled);
    scene
}

fn gap() -> Event {
    Event::Gap { stream: "applications".into(), cause: "410 Gone".into() }
}

#[test]
fn one_quiet_round_settles_a_finished_rollout() {
    orderly().finish_after(1, 200).assert_passes();
}

#[rstest]
#[case(Event::End { ending: Ending::Deadline { step: "wait".into() } }, "time ran out")]
#[case(Event::End { ending: Ending::Interrupted }, "interrupted")]
#[case(Event::End { ending: Ending::Failed { cause: "etcd exited".into() } }, "etcd exited")]
#[case(gap(), "lost events")]
#[case(Event::Cli { args: Vec::new(), exit: 20, output: "code = Unavailable".into() }, "could not reach")]
fn a_run_that_is_cut_short_is_no_pass_and_keeps_the_violations_that_were_seen(
    #[case] cut: Event,
    #[case] why: &str,
) {
    let judged = |mut scene: Scene| {
        let judgement = judge(&scene.push(cut.clone()).history);
        assert!(judgement.reason.as_ref().is_some_and(|reason| reason.contains(why)), "{judgement:#?}");
        judgement
    };
    let is_undecided = |scene| matches!(judged(scene).verdict, Verdict::Inconclusive | Verdict::Error);
    assert!(is_undecided(settled(orderly())));
    judged(settled(overtaken())).assert_breaks(Rule::Order, "prod");

    let mut scene = overtaken();
    assert!(is_undecided(overtaken()), "the watches have not caught up");
    scene.rounds(1, 200);
    judged(scene).assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_misspelt_name_puts_a_violation_in_doubt_though_the_run_fails_later() {
    let mut scene = settled(overtaken());
    scene.push(Event::Undeclared { kind: "ConfigMap".into(), name: "typo".into() });
    assert_eq!(scene.end(Ending::Failed { cause: "not found".into() }).verdict, Verdict::Error);
}

#[test]
fn resting_short_is_shown_only_by_a_standstill_in_a_whole_history() {
    let unreached = |mut scene: Scene| scene.end(Ending::Unreached { state: "more".into() }).unreached;
    assert_eq!(unreached(settled(orderly())).as_deref(), Some("more"));
    assert_eq!(unreached(orderly()), None);
    let mut scene = settled(orderly());
    scene.push(gap());
    assert_eq!(unreached(scene), None);
}

#[test]
fn a_gap_decides_nothing_and_what_follows_it_is_not_judged() {
    orderly().push(gap()).finish().assert_inconclusive("lost events");

    let judgement = Scene::second_commit().push(gap()).deliver("prod").finish();
    judgement.assert_inconclusive("lost events");
    assert_eq!(judgement.broken(), []);
}

#[test]
fn an_outage_decides_nothing_but_a_bad_source_is_judged() {
    let judged = |condition: &str| {
        let mut scene = Scene::second_commit();
        scene
            .update("dev", |view| view.conditions = vec![format!("ComparisonError: rpc error: {condition}")]);
        scene.deliver("prod").deliver("dev").finish()
    };
    judged("code = Unavailable desc = connection error").assert_inconclusive("could not reach");
    judged("code = Unknown desc = app path does not exist").assert_breaks(Rule::Order, "prod");
}

#[rstest]
#[case(Event::Set(Set { name: "other".into(), error: Some("code = DeadlineExceeded".into()), ..Set::default() }))]
#[case(Event::Cli { args: Vec::new(), exit: 20, output: "rpc error: code = Unavailable".into() })]
fn an_outage_that_a_set_or_the_cli_meets_decides_nothing(#[case] event: Event) {
    Scene::second_commit().push(event).finish().assert_inconclusive("could not reach");
}

#[test]
fn an_unreached_state_is_no_pass_and_hides_no_violation() {
    let unreached = || Ending::Unreached { state: "prod pending".into() };
    settled(orderly()).end(unreached()).assert_inconclusive("prod pending");
    settled(overtaken()).end(unreached()).assert_breaks(Rule::Order, "prod");
}

#[test]
fn a_history_with_no_end_is_inconclusive() {
    judge(&settled(orderly()).history).assert_inconclusive("stops before");
}

#[test]
fn a_pass_needs_a_standstill_after_the_last_step() {
    orderly().end(Ending::Finished).assert_inconclusive("before the cluster had settled");

    let mut scene = settled(orderly());
    scene.push(Event::Step { summary: "commit C".into(), argocd: Vec::new() }).commit("C", &["dev"]);
    scene.end(Ending::Finished).assert_inconclusive("before the cluster had settled");
}

#[test]
fn a_failure_of_the_harness_is_an_error() {
    let judgement = overtaken().end(Ending::Failed { cause: "etcd exited".into() });
    assert_eq!((judgement.verdict, judgement.reason.as_deref()), (Verdict::Error, Some("etcd exited")));
}

#[test]
fn a_fault_that_shows_at_two_standstills_is_reported_once() {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").rounds(3, 1_000).push(Event::Settled).finish().assert_breaks(Rule::Progress, "prod");
}

#[rstest]
#[case("health/missing-crd", Version::new(2, 12, 3))]
#[case("revision/overtakes", Version::new(9, 0, 0))]
fn the_fixture_s_name_and_the_version_do_not_bear_on_it(#[case] fixture: &str, #[case] version: Version) {
    for mut scene in [orderly(), overtaken(), Scene::second_commit()] {
        let before = scene.finish();
        (scene.history.header.fixture, scene.history.header.argocd) = (fixture.into(), version.clone());
        let after = judge(&scene.history);
        assert_eq!((after.verdict, after.violations), (before.verdict, before.violations));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_history_edited_by_hand_is_judged_and_cites_only_its_own_lines(
        edits in prop::collection::vec((0..4, any::<Index>(), any::<Index>()), 1..12),
    ) {
        let mut scene = overtaken();
        scene.announce("C", &["dev"]).finish();
        let mut records: Vec<_> = scene.history.records.drain(..).map(|(_, record)| record).collect();
        for (edit, one, other) in edits {
            let (one, other) = (one.index(records.len()), other.index(records.len()));
            match edit {
                0 => drop(records.remove(one)),
                1 => records.swap(one, other),
                2 => records.insert(one, records[other].clone()),
                _ => records[one].t = u64::MAX,
            }
        }
        scene.history.records = (2..).zip(records).collect();

        let judgement = judge(&scene.history);
        prop_assert!(
            judgement.verdict == Verdict::Violation
                || (judgement.verdict == Verdict::Inconclusive) == judgement.reason.is_some()
        );
        for line in judgement.violations.iter().flat_map(|violation| &violation.lines) {
            prop_assert!((2..=scene.line()).contains(line));
        }
    }
}
