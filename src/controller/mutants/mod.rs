//! Deliberately wrong controllers, which the catalogue must catch on a real cluster.
//!
//! `cargo test --lib no_mutant_survives -- --ignored --nocapture`

mod explored;
mod flaws;

use clap::Parser;
use futures::future::join_all;
use rollcheck_cluster::progress::Progress;
use rollcheck_core::history::Verdict;
use tokio_util::sync::CancellationToken;

pub use self::flaws::MUTANTS;
use self::flaws::Mutant;
use super::REFERENCE;
use crate::catalog;
use crate::cli::RunOptions;
use crate::report::{Outcome, Report};
use crate::run::{Job, Session};

fn jobs(mutant: &Mutant) -> Vec<Job> {
    Job::all(catalog::select(&[mutant.hunter.to_owned()]).unwrap(), 1, Some(mutant.behaviour))
}

#[test]
fn every_mutant_has_a_name_of_its_own_and_a_fixture_that_it_plays() {
    let names: std::collections::BTreeSet<_> = MUTANTS.iter().map(|mutant| mutant.behaviour.name).collect();
    assert!(names.len() == MUTANTS.len() && names.len() >= 15 && !names.contains(REFERENCE.name));
    assert!(MUTANTS.iter().flat_map(jobs).all(|job| job.needs().beyond_rollout.is_none()));
}

/// A catch counts only if the reference, on the same cluster, passes the same fixture.
#[test]
#[ignore = "takes minutes"]
fn no_mutant_survives() {
    let options = RunOptions::try_parse_from(["rollcheck"]).unwrap();
    let mut report = Report::new(options.out.as_deref().unwrap_or("target/rollcheck-mutants".as_ref()));
    let options = options.resolve(&report.dir).unwrap().swap_remove(0);
    let hunters: Vec<String> = MUTANTS.iter().map(|mutant| mutant.hunter.to_owned()).collect();
    let mut all = Job::all(catalog::select(&hunters).unwrap(), 1, Some(REFERENCE));
    all.extend(MUTANTS.iter().flat_map(jobs));
    all.sort_by_key(|job| job.needs().own_cluster);
    crate::runtime().unwrap().block_on(async {
        let session = Session::new(options, true, Progress::silent(), CancellationToken::new());
        join_all(all.iter().map(|job| session.run(job)))
            .await
            .into_iter()
            .for_each(|outcome| report.add(outcome));
        session.stop().await;
    });
    report.publish().unwrap();

    let under =
        |name: &'static str| report.results.iter().filter(move |result| result.subject.controller == name);
    let is_fair = |catch: &&Outcome| {
        let is_control =
            |outcome: &Outcome| (outcome.fixture(), outcome.variant()) == (catch.fixture(), catch.variant());
        catch.verdict == Verdict::Violation
            && !catch.expected
            && under(REFERENCE.name).any(|outcome| is_control(outcome) && outcome.verdict == Verdict::Pass)
    };
    println!("\n| Mutant | Caught by | Rule |\n| --- | --- | --- |");
    let mut survivors = Vec::new();
    for Mutant { behaviour, rule, .. } in MUTANTS {
        let breaks = |catch: &&Outcome| catch.violations.iter().any(|violation| violation.rule == *rule);
        match under(behaviour.name).filter(is_fair).find(breaks) {
            Some(catch) => println!("| {} | {} | {rule} |", behaviour.name, catch.subject.title()),
            None => survivors.push(behaviour.name),
        }
    }
    assert!(survivors.is_empty(), "these survived: {survivors:?}; see {}", report.dir.display());
    // Only this mutant has the mechanism of one of Argo CD's faults.
    let mistaken = report.results.iter().flat_map(|outcome| {
        outcome.faults().into_iter().map(|fault| (&*outcome.subject.controller, &*fault.id))
    });
    let mistaken = Vec::from_iter(
        mistaken.filter(|pair| *pair != ("does-not-pin-the-revision", "newer-commit-rides-along")),
    );
    assert_eq!(mistaken, [], "a mutant's violation was taken for a registered fault");
}
