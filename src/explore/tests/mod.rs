use std::collections::BTreeSet;

use rollcheck_core::check::scene::Scene;
use rollcheck_core::history::{Rule, Verdict};
use rollcheck_scenario::generate::{Generator, state};
use semver::Version;

use super::cause::Cause;
use super::play::Played;
use super::reduce::SideFindings;
use super::tally::{Example, Occurrence, Tally};
use crate::report::{Outcome, Status, Subject};

#[test]
fn coverage_is_read_from_the_history() {
    let mut scene = Scene::dev_then_prod();
    let states = state::reached(&scene.deliver("dev").history);
    assert!(
        states.contains("a first step: in flight; others wait") && states.contains("a later step: wanting")
    );
    assert!(!states.contains("a later step: in flight"));
}

fn occurrence(scenario: usize, summary: &str, known_as: Option<&'static str>) -> Occurrence {
    let cause = Cause {
        rule: Rule::Order,
        summary: summary.into(),
        fault: None,
        known_as,
        reports: vec![],
        applications: vec![],
    };
    let generated = Generator::new(1).nth(scenario).unwrap();
    Occurrence {
        scenario,
        cause,
        example: Example::new(&generated, format!("{scenario}.yaml").as_ref(), vec![]),
    }
}

#[test]
fn a_new_cause_or_an_error_that_shows_while_another_is_shrunk_is_kept() {
    let (seen, mut side_findings) = (occurrence(1, "at hand", None), SideFindings::default());
    let mut is_kept = |verdict, causes: &[Occurrence]| {
        let (fixture, backend, controller, variant) = Default::default();
        let subject =
            Subject { fixture, variant, attempt: 1, argocd: Version::new(3, 4, 3), backend, controller };
        let outcome = Outcome { reason: None, ..Outcome::unplayed(subject, verdict, String::new()) };
        let causes = causes.iter().map(|seen| seen.cause.clone()).collect();
        let played = Played { outcome, causes, states: BTreeSet::new() };
        side_findings.note(&seen, &seen.example.generated, "cut.yaml".as_ref(), &played)
    };
    assert!(!is_kept(Verdict::Violation, &[seen.clone(), occurrence(2, "known", Some("a/b"))]));
    assert!(is_kept(Verdict::Violation, &[occurrence(2, "other", None)]));
    assert!(!is_kept(Verdict::Violation, &[occurrence(2, "other", None)]));
    assert!(is_kept(Verdict::Error, &[]));
    assert_eq!(
        (side_findings.news.len(), &*side_findings.news[0].cause.summary, side_findings.troubles.len()),
        (1, "other", 1)
    );
}

#[test]
fn later_sightings_are_shrunk_until_a_fixture_mostly_shows_the_cause() {
    let mut tally = Tally::new(1, Version::new(3, 4, 3), String::new());
    let firsts = [1, 2, 3, 4].map(|scenario| tally.note(occurrence(scenario, "cause", Some("a/b"))));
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
