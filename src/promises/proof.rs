//! Plays each promise's fixture with the promise broken, on a real cluster.
//!
//! `cargo test --lib every_promise_is_missed -- --ignored --nocapture`. `PROMISES=WORD,...` plays only the promises
//! whose list or fixture has one of those words in its name.

use clap::Parser;
use futures::future::join_all;
use rollcheck_cluster::progress::Progress;
use rollcheck_core::history::Verdict;
use tokio_util::sync::CancellationToken;

use super::topics;
use crate::cli::RunOptions;
use crate::report::{Report, open_history};
use crate::run::{Job, Session};

/// A known fault would show in the unbroken fixture too, so only a violation without one counts, or resting short.
#[test]
#[ignore = "takes minutes"]
fn every_promise_is_missed_when_it_is_broken() {
    let wanted = std::env::var("PROMISES").unwrap_or_default();
    let mut cases = Vec::new();
    for (name, topic) in topics() {
        for promise in topic.promises {
            let fixture = promise.fixture.as_deref().unwrap_or_default();
            if wanted.split(',').any(|word| name.contains(word) || fixture.contains(word)) {
                let job = promise.broken().unwrap_or_else(|flaw| panic!("{}: {flaw}", promise.says));
                // The attempt's number keeps the histories of one fixture apart.
                let attempt = u32::try_from(cases.len() + 1).unwrap();
                cases.extend(job.map(|job| (promise.says, Job { attempt, ..job })));
            }
        }
    }
    assert!(!cases.is_empty(), "PROMISES selects nothing");
    cases.sort_by_key(|(_, job)| job.needs().own_cluster);

    let options = RunOptions::try_parse_from(["rollcheck"]).unwrap();
    let report = Report::new(options.out.as_deref().unwrap_or("target/rollcheck-promises".as_ref()));
    let options = options.resolve(&report.dir).unwrap().swap_remove(0);
    let outcomes = crate::runtime().unwrap().block_on(async {
        let session = Session::new(options, true, Progress::silent(), CancellationToken::new());
        let outcomes = join_all(cases.iter().map(|(_, job)| session.run(job))).await;
        session.stop().await;
        outcomes
    });

    println!("\n| Promise | Fixture | Without it |\n| --- | --- | --- |");
    let mut unproven = Vec::new();
    for ((says, _), outcome) in cases.iter().zip(&outcomes) {
        let history = outcome.history.as_ref().map(|path| report.dir.join(path));
        let rests_short = || {
            let judged = history.as_ref().map(|path| rollcheck_core::judge(&open_history(path).unwrap()));
            outcome.violations.is_empty() && judged.is_some_and(|judged| judged.unreached.is_some())
        };
        let result = match outcome.violations.iter().find(|violation| violation.fault.is_none()) {
            Some(violation) if outcome.verdict == Verdict::Violation => violation.rule.to_string(),
            _ if rests_short() => "rests short".to_owned(),
            _ if outcome.verdict == Verdict::Skipped => "skipped".to_owned(),
            _ => {
                let reason = outcome.reason.as_deref().unwrap_or_default();
                unproven.push(format!("{says}: {} {reason} {history:?}", outcome.verdict));
                "NOT SHOWN".to_owned()
            }
        };
        println!("| {says} | {} | {result} |", outcome.subject.title());
    }
    assert!(unproven.is_empty(), "these fixtures do not miss their promise:\n{}", unproven.join("\n"));
}
