//! The attempts at a fixture on one release.

use std::collections::BTreeSet;

use futures::future::join_all;
use rollcheck_cluster::progress::Progress;
use rollcheck_core::history::Verdict;
use rollcheck_scenario::register::Rate;
use tokio_util::sync::CancellationToken;

use crate::error::Error;
use crate::report::{Outcome, Report};
use crate::run::{Job, Options, Session};

/// Registered faults, the rules of violations that have none, and resting short of a bundled fixture's point.
pub type Causes = BTreeSet<String>;

#[derive(Debug, Clone, Default)]
pub struct Trial {
    /// What each attempt that was decided showed.
    pub attempts: Vec<Causes>,
    /// What each attempt showed before it ended early. It does not show that any other cause is absent.
    pub partial: Vec<Causes>,
    /// How many were begun.
    pub played: usize,
    /// The reason of the last attempt that ended with no `pass` or `violation`.
    pub obstacle: Option<String>,
}

impl Trial {
    pub fn causes(&self) -> Causes {
        self.attempts.iter().chain(&self.partial).flatten().cloned().collect()
    }

    pub fn rate(&self, causes: &Causes) -> Rate {
        let shows = |shown: &Causes| !shown.is_disjoint(causes);
        Rate::count(
            self.attempts.iter().map(shows).chain(self.partial.iter().map(shows).filter(|shows| *shows)),
        )
    }

    /// An attempt has a result for each variant.
    fn note(&mut self, results: &[Outcome]) {
        self.played += 1;
        let broken = results.iter().filter(|result| result.verdict == Verdict::Violation);
        let causes = broken
            .flat_map(|result| &result.violations)
            .map(|violation| violation.fault.clone().unwrap_or_else(|| violation.rule.to_string()))
            .chain(results.iter().any(Outcome::rests_short).then(|| "rests-short".to_owned()));
        let causes = Causes::from_iter(causes);
        match results.iter().find(|result| !result.is_decided()) {
            Some(other) => {
                self.obstacle =
                    Some(format!("{}: {}", other.verdict, other.reason.as_deref().unwrap_or_default()));
                self.partial.extend((!causes.is_empty()).then_some(causes));
            }
            None => self.attempts.push(causes),
        }
    }
}

pub struct Player<'a> {
    /// One attempt at each variant.
    pub jobs: Vec<Job>,
    pub report: &'a mut Report,
    pub progress: &'a Progress,
    pub interrupt: &'a CancellationToken,
}

impl Player<'_> {
    /// Plays further attempts side by side, until `trial` has had `count`.
    pub async fn play(&mut self, options: Options, trial: &mut Trial, count: usize) -> Result<(), Error> {
        let attempts = (trial.played + 1..=count).map(|attempt| attempt as u32);
        let jobs = Vec::from_iter(
            attempts.flat_map(|attempt| self.jobs.iter().map(move |job| Job { attempt, ..job.clone() })),
        );
        // No attempt shares a cluster, or all do, so a second cluster would only stand idle.
        let session = Session::new(options, false, self.progress.clone(), self.interrupt.clone());
        let results = join_all(jobs.iter().map(|job| session.run(job))).await;
        session.stop().await;
        results.chunks(self.jobs.len()).for_each(|attempt| trial.note(attempt));
        results.into_iter().for_each(|outcome| self.report.add(outcome));
        self.report.save()?;
        if self.interrupt.is_cancelled() { Err(Error::keeper("interrupted")) } else { Ok(()) }
    }
}
