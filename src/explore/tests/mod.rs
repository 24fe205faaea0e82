mod causes;

use std::collections::BTreeSet;

use futures::executor::block_on;
use semver::Version;

use super::cause::Cause;
use super::forecast::Forecast;
use super::invent::Inventor;
use super::play::Played;
use super::plot::{Extra, Move, Plot};
use super::reduce::Asides;
use super::shrink::{cuts, shrink};
use super::state;
use super::tally::{Example, Sighting, Tally};
use crate::check::tests::scene::Scene;
use crate::fixture::Fixture;
use crate::history::{Rule, Verdict};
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
fn no_generated_file_begins_with_a_brace() {
    assert!(texts(3, 200).iter().all(|text| !text.contains("|\n    {")));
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
