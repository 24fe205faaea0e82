//! Tests that generated scenarios alone catch the mutants.
//!
//! `cargo test --lib exploration_catches -- --ignored --nocapture`

use std::sync::Arc;

use clap::Parser;
use futures::future::join_all;
use rollcheck_cluster::progress::Progress;
use rollcheck_core::history::Verdict;
use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::generate::Generator;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::flaws::MUTANTS;
use crate::cli::RunOptions;
use crate::controller::{Behaviour, REFERENCE};
use crate::run::{Job, Session};

const SCENARIOS: usize = 60;

/// Each mutant plays the scenarios in order, until it violates a rule in one that the reference passes.
#[test]
#[ignore = "takes minutes"]
fn exploration_catches_four_mutants_in_five() {
    let options = RunOptions::try_parse_from(["rollcheck"]).unwrap();
    let out = options.out.clone().unwrap_or("target/rollcheck-mutants".into());
    let options = options.resolve(&out).unwrap().swap_remove(0);
    let scenarios = (1..=SCENARIOS).zip(Generator::new(1)).map(|(number, generated)| {
        let name = format!("seed-1/{number}");
        (
            Arc::new(Fixture::parse(&name, &name, &generated.fixture("A scenario.", &[])).unwrap()),
            OnceCell::new(),
        )
    });
    let scenarios: Vec<_> = scenarios.collect();

    let catches = crate::runtime().unwrap().block_on(async {
        let session = Session::new(options, true, Progress::silent(), CancellationToken::new());
        let play = async |fixture: &Arc<Fixture>, behaviour: Behaviour| {
            let job = Job { fixture: fixture.clone(), variant: None, attempt: 1, behaviour: Some(behaviour) };
            session.run(&job).await
        };
        let hunt = async |behaviour: Behaviour| {
            for (fixture, control) in &scenarios {
                let outcome = play(fixture, behaviour).await;
                if outcome.verdict == Verdict::Violation
                    && control.get_or_init(|| play(fixture, REFERENCE)).await.verdict == Verdict::Pass
                {
                    println!("| {} | {} | {} |", behaviour.name, fixture.name, outcome.violations[0].rule);
                    return true;
                }
            }
            println!("| {} | none of {SCENARIOS} | |", behaviour.name);
            false
        };
        println!("\n| Mutant | Caught by | Rule |\n| --- | --- | --- |");
        let catches = join_all(MUTANTS.iter().map(|mutant| hunt(mutant.behaviour))).await;
        session.stop().await;
        catches
    });
    let caught = catches.iter().filter(|is_caught| **is_caught).count();
    assert!(caught * 5 >= MUTANTS.len() * 4, "only {caught} of {} were caught", MUTANTS.len());
}
