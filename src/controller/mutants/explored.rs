//! The mutants again, hunted with generated scenarios alone. `scripts/mutants explored` runs this.

use std::sync::Arc;

use clap::Parser;
use futures::future::join_all;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::flaws::MUTANTS;
use crate::cli::RunOptions;
use crate::controller::{Conduct, REFERENCE};
use crate::explore::Inventor;
use crate::fixture::Fixture;
use crate::history::Verdict;
use crate::progress::Progress;
use crate::run::{Job, Session};

const SCENARIOS: usize = 60;

/// Each mutant plays the scenarios in order until one catches it that the reference passes.
#[test]
#[ignore = "takes minutes"]
fn exploration_catches_four_mutants_in_five() {
    let options = RunOptions::try_parse_from(["rollcheck"]).unwrap();
    let out = options.out.clone().unwrap_or("target/rollcheck-mutants".into());
    let options = options.resolve(&out).unwrap().swap_remove(0);
    let scenarios = (1..=SCENARIOS).zip(Inventor::new(1)).map(|(number, plot)| {
        let name = format!("seed-1/{number}");
        (Arc::new(Fixture::parse(&name, &name, &plot.fixture("A scenario.", &[])).unwrap()), OnceCell::new())
    });
    let scenarios: Vec<_> = scenarios.collect();

    let catches = crate::runtime().unwrap().block_on(async {
        let session = Session::new(options, true, Progress::silent(), CancellationToken::new());
        let play = async |fixture: &Arc<Fixture>, conduct: Conduct| {
            let job = Job { fixture: fixture.clone(), variant: None, attempt: 1, conduct: Some(conduct) };
            session.run_unsorted(&job).await
        };
        let hunt = async |conduct: Conduct| {
            for (fixture, control) in &scenarios {
                let outcome = play(fixture, conduct).await;
                if outcome.verdict == Verdict::Violation
                    && control.get_or_init(|| play(fixture, REFERENCE)).await.verdict == Verdict::Pass
                {
                    println!("| {} | {} | {} |", conduct.name, fixture.name, outcome.violations[0].rule);
                    return true;
                }
            }
            println!("| {} | none of {SCENARIOS} | |", conduct.name);
            false
        };
        println!("\n| Mutant | Caught by | Rule |\n| --- | --- | --- |");
        let catches = join_all(MUTANTS.iter().map(|mutant| hunt(mutant.conduct))).await;
        session.stop().await;
        catches
    });
    let caught = catches.iter().filter(|is_caught| **is_caught).count();
    assert!(caught * 5 >= MUTANTS.len() * 4, "only {caught} of {} were caught", MUTANTS.len());
}
