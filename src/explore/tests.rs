use std::collections::BTreeSet;

use futures::executor::block_on;
use semver::Version;

use super::cause::{self, Cause};
use super::forecast::Forecast;
use super::invent::Inventor;
use super::play::Played;
use super::plot::{Extra, Move, Plot};
use super::reduce::Asides;
use super::shrink::{cuts, shrink};
use super::state;
use super::tally::{Example, Sighting, Tally};
use crate::catalog;
use crate::check::Judgement;
use crate::check::tests::scene::{SET, Scene, by_rollout, config, limited, outcome, step, synced};
use crate::fixture::Fixture;
use crate::history::{Control, Controller, Event, Key, Marks, Rule, Strategy, Verdict};
use crate::report::{Outcome, Status, Subject};

fn texts(seed: u64, count: usize) -> Vec<String> {
    Inventor::new(seed).take(count).map(|plot| plot.fixture("A scenario.", &[])).collect()
}

#[test]
fn a_seed_always_gives_the_same_scenarios_and_another_seed_others() {
    assert_eq!(crate::argocd::digest_of_text(&texts(1, 40).concat()), "b9526d4a8fbe");
    assert_eq!(texts(7, 10), texts(7, 20)[..10]);
    assert!(texts(7, 20).iter().all(|text| !texts(8, 1).contains(text)));
}

#[test]
fn every_scenario_and_every_cut_of_it_is_a_valid_fixture() {
    for (index, plot) in Inventor::new(2).take(200).enumerate() {
        let cuts = if index % 10 == 9 { cuts(&plot) } else { Vec::new() };
        for text in cuts.iter().chain([&plot]).map(|plot| plot.fixture("It says: \"so\".", &[])) {
            assert!(
                Fixture::parse("x", "x", &text).inspect_err(|error| println!("{error}")).is_ok(),
                "{text}"
            );
        }
    }
}

#[test]
fn scenarios_use_the_whole_vocabulary() {
    let all = texts(3, 200).concat();
    let words = "NotIn tier maxUpdate: 50% hold: fail: release: -hook PreSync PostSync refresh: recurse generators: \
                 allow, deny, manualSync Prune=false IgnoreExtraneous SkipDryRun remove: delete: admin pause: restart:";
    assert_eq!(Vec::from_iter(words.split(' ').filter(|word| !all.contains(word))), [""; 0]);
}

#[test]
fn steering_aims_at_more_states_than_chance_does() {
    let aims = |plots: Inventor| {
        let states = |plot: Plot| Vec::from_iter(Forecast::of(&plot).into_iter().map(|(state, _)| state));
        plots.take(100).flat_map(states).collect::<BTreeSet<_>>().len()
    };
    for seed in 1..=3 {
        let (steered, by_chance) = (aims(Inventor::new(seed)), aims(Inventor::unsteered(seed)));
        assert!(steered * 10 > by_chance * 13, "{steered} against {by_chance}");
    }
}

#[test]
fn coverage_is_read_from_the_history() {
    let mut scene = Scene::dev_then_prod();
    let states = state::reached(&scene.deliver("dev").history);
    assert!(
        states.contains("a first step: in flight; others wait") && states.contains("a later step: wanting")
    );
    assert!(!states.contains("a later step: in flight"));
}

/// A fault that needs one protected resource, and a commit that drops it once all has settled.
fn drops_a_protected_resource(plot: &Plot) -> bool {
    let is_protected = |name: &_| plot.app(*name).is_some_and(|app| app.extra == Some(Extra::Protected));
    plot.moves.windows(2).any(|pair| {
        matches!(pair, [Move::Settle, Move::Commit { touched, drops_extras: true, .. }] if touched.iter().any(is_protected))
    })
}

#[test]
fn shrinking_keeps_only_what_the_fault_needs() {
    let faulty: Vec<_> = Inventor::new(4).take(300).filter(drops_a_protected_resource).collect();
    assert!(faulty.len() > 5);
    for plot in faulty {
        let (small, is_minimal) =
            block_on(shrink(plot, &[], async |plot| Some(drops_a_protected_resource(plot))));
        assert!(is_minimal && drops_a_protected_resource(&small));
        assert_eq!((small.apps.len(), small.stages.len(), small.steps().len()), (1, 1, 3), "{small:#?}");
    }
}

#[test]
fn a_steady_fault_is_not_cut_down_to_one_that_shows_every_other_time() {
    let plot = Inventor::new(4).find(|plot| drops_a_protected_resource(plot) && plot.apps.len() > 2).unwrap();
    let mut tried = Vec::new();
    let shows = async |plot: &Plot| {
        tried.push(plot.clone());
        let is_first_time = tried.iter().filter(|own| *own == plot).count() == 1;
        Some(drops_a_protected_resource(plot) || is_first_time)
    };
    assert!(drops_a_protected_resource(&block_on(shrink(plot, &[], shows)).0));
}

#[test]
fn shrinking_that_runs_out_of_time_keeps_its_gains() {
    let plot = Inventor::new(4).find(|plot| plot.apps.len() > 3).unwrap();
    let mut turns = 0..6;
    let (small, is_minimal) = block_on(shrink(plot.clone(), &[], async |_| turns.next().map(|_| true)));
    assert!(!is_minimal && small.fixture("", &[]).len() < plot.fixture("", &[]).len());
}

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
    assert_eq!(judgement.violations[0].application.as_deref(), Some("one"));
    assert_eq!(cause_on("3.4.3", &scene, &judgement).known_as, Some("hooks/named-pre-sync"));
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
        let judgement = scene.finish();
        assert_eq!(
            cause_on("3.4.3", &scene, &judgement).known_as,
            has_hook.then_some("hooks/named-pre-sync")
        );
    }
}

#[test]
fn no_generated_file_begins_with_a_brace() {
    assert!(texts(3, 200).iter().all(|text| !text.contains("|\n    {")));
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

fn sighting(scenario: usize, summary: &str, known_as: Option<&'static str>) -> Sighting {
    let cause = Cause { rule: Rule::Order, summary: summary.into(), known_as, reports: vec![], cast: vec![] };
    let plot = Inventor::new(1).nth(scenario).unwrap();
    Sighting { scenario, cause, example: Example::new(&plot, format!("{scenario}.yaml").as_ref(), vec![]) }
}

#[test]
fn a_new_cause_or_an_error_that_shows_while_another_is_shrunk_is_kept() {
    let (seen, mut asides) = (sighting(1, "at hand", None), Asides::default());
    let mut is_kept = |verdict, causes: &[Sighting]| {
        let (fixture, backend, controller, variant) = Default::default();
        let subject =
            Subject { fixture, variant, attempt: 1, argocd: Version::new(3, 4, 3), backend, controller };
        let outcome = Outcome::unplayed(subject, verdict, String::new());
        let causes = causes.iter().map(|own| own.cause.clone()).collect();
        let played = Played { outcome, causes, states: BTreeSet::new() };
        asides.note(&seen, &seen.example.plot, "cut.yaml".as_ref(), &played)
    };
    assert!(!is_kept(Verdict::Violation, &[seen.clone(), sighting(2, "known", Some("a/b"))]));
    assert!(is_kept(Verdict::Violation, &[sighting(2, "other", None)]));
    assert!(!is_kept(Verdict::Violation, &[sighting(2, "other", None)]));
    assert!(is_kept(Verdict::Error, &[]));
    assert_eq!((asides.news.len(), &*asides.news[0].cause.summary, asides.troubles.len()), (1, "other", 1));
}

#[test]
fn later_sightings_are_shrunk_until_a_fixture_mostly_shows_the_cause() {
    let mut tally = Tally::new(1, Version::new(3, 4, 3), String::new());
    let firsts = [1, 2, 3, 4].map(|scenario| tally.note(sighting(scenario, "cause", Some("a/b"))));
    assert_eq!(firsts, [true, false, false, false]);
    // One that has not ended may have been killed.
    assert_eq!(tally.status(), Status::Undecided);

    for (scenario, confirmed, dropped, best) in
        [(1, 0, Some("found-1"), "1.yaml"), (2, 2, None, "found-2"), (3, 4, Some("found-2"), "found-3")]
    {
        let (index, seen) = tally.next_to_shrink().unwrap();
        assert!(seen.scenario == scenario && tally.next_to_shrink().is_none());
        let fixture = format!("found-{scenario}").into();
        let shrunk = Example { fixture, confirmed, attempts: 5, ..seen.example };
        assert_eq!(tally.adopt(index, shrunk), dropped.map(Into::into));
        assert_eq!(tally.findings[0].example.fixture.to_str(), Some(best));
    }
    assert!(tally.next_to_shrink().is_none());
}
