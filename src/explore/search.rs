//! Plays invented plots side by side, has the first of each cause shrunk, and keeps what it has on disk.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, TryFutureExt};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::forecast::Forecast;
use super::invent::Inventor;
use super::play::Played;
use super::plot::Plot;
use super::reduce::Asides;
use super::tally::{Example, Sighting, Tally};
use crate::controller::{ARGOCD, Conduct};
use crate::error::Error;
use crate::history::Verdict;
use crate::progress::Progress;
use crate::rehearsal;
use crate::report::{self, Outcome, Report};
use crate::run::{Options, Session};

const FILE: &str = "exploration.json";
/// This many errors in a row mean that there is no cluster to be had.
const MOST_ERRORS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub runs: usize,
    pub began: Instant,
    pub time: Option<Duration>,
}

/// Each must be over by this percentage of the time, so that the last finding is shrunk and confirmed too.
#[derive(Clone, Copy)]
pub enum Work {
    Searching = 80,
    Shrinking = 92,
    Confirming = 100,
}

pub struct Search<'a> {
    pub seed: u64,
    pub budget: Budget,
    pub conduct: Option<Conduct>,
    pub options: &'a Options,
    pub session: &'a Session,
    pub progress: &'a Progress,
    pub interrupt: &'a CancellationToken,
}

enum Done {
    Scenario(usize, Plot, PathBuf, Box<Played>),
    Reduced(usize, Example, Asides),
}

impl Search<'_> {
    pub async fn run(&self) -> Result<Tally, Error> {
        let controller = self.conduct.map_or(ARGOCD, |conduct| conduct.name).to_owned();
        let mut tally = Tally::new(self.seed, self.options.request.argocd.clone(), controller);
        let (mut errors, mut names) = (0, BTreeSet::new());
        let mut plots = (1..).zip(Inventor::new(self.seed)).take(self.budget.runs);
        let mut tasks: FuturesUnordered<LocalBoxFuture<Result<Done, Error>>> = FuturesUnordered::new();
        loop {
            while self.has_time_for(Work::Shrinking) {
                let Some((index, seen)) = tally.next_to_shrink() else { break };
                let name = format!("{} {}", seen.cause.rule, seen.cause.summary);
                let work = self.reduce(seen, rehearsal::unique(&name, 100, &mut names));
                tasks.push(
                    work.map_ok(move |(example, asides)| Done::Reduced(index, example, asides)).boxed_local(),
                );
            }
            while errors < MOST_ERRORS
                && tasks.len() < self.options.jobs
                && self.has_time_for(Work::Searching)
            {
                let Some((number, plot)) = plots.next() else { break };
                tasks.push(self.scenario(number, plot).boxed_local());
            }
            match tasks.next().await.transpose()? {
                None => break,
                Some(Done::Reduced(index, example, asides)) => {
                    asides.news.into_iter().for_each(|seen| self.note(&mut tally, seen));
                    asides.troubles.into_iter().for_each(|outcome| self.note_trouble(&mut tally, outcome));
                    if let Some(file) = tally.adopt(index, example) {
                        let _ = std::fs::remove_file(file);
                    }
                }
                Some(Done::Scenario(_, _, _, played)) if self.is_cut_short(&played.outcome) => {}
                Some(Done::Scenario(scenario, plot, path, played)) => {
                    let Played { outcome, causes, states } = *played;
                    errors = if outcome.verdict == Verdict::Error { errors + 1 } else { 0 };
                    tally.count(&outcome, Forecast::of(&plot).into_iter().map(|(aim, _)| aim), states);
                    for cause in causes {
                        let example = Example::new(&plot, &path, vec![outcome.clone()]);
                        self.note(&mut tally, Sighting { scenario, cause, example });
                    }
                    let is_undecided = matches!(outcome.verdict, Verdict::Inconclusive | Verdict::Error);
                    if is_undecided || outcome.left_behind.is_some() {
                        self.note_trouble(&mut tally, outcome);
                    }
                }
            }
            self.save(&tally)?;
        }
        if errors >= MOST_ERRORS {
            self.progress.say(&format!("The search stopped after {errors} errors in a row."));
        }
        tally.interrupted = self.interrupt.is_cancelled() || errors >= MOST_ERRORS;
        self.save(&tally)?.publish()?;
        Ok(tally)
    }

    pub(super) fn has_time_for(&self, work: Work) -> bool {
        let Budget { began, time, .. } = self.budget;
        !self.interrupt.is_cancelled() && time.is_none_or(|time| began.elapsed() < time * work as u32 / 100)
    }

    async fn scenario(&self, number: usize, plot: Plot) -> Result<Done, Error> {
        let about = format!("Scenario {number} of seed {}.", self.seed);
        let (fixture, path) =
            self.write(&format!("seed-{}/{number}", self.seed), &plot.fixture(&about, &[]))?;
        let played = self.play(&fixture, 1).await?;
        if played.outcome.verdict == Verdict::Pass && played.outcome.left_behind.is_none() {
            self.discard(&played.outcome);
        }
        Ok(Done::Scenario(number, plot, path, Box::new(played)))
    }

    fn note(&self, tally: &mut Tally, seen: Sighting) {
        let Sighting { scenario, cause, .. } = &seen;
        let news = if cause.known_as.is_some() { "known" } else { "new" };
        let line = format!("Scenario {scenario} breaks {} ({news}): {}", cause.rule, cause.summary);
        if tally.note(seen) {
            self.progress.say(&line);
        }
    }

    fn note_trouble(&self, tally: &mut Tally, outcome: Outcome) {
        if let Some(reason) = &outcome.reason {
            self.progress.say(&format!("{}: {}: {reason}", outcome.subject.title(), outcome.verdict));
        }
        tally.troubles.push(outcome);
    }

    fn save(&self, tally: &Tally) -> Result<Report, Error> {
        let mut report = Report::new(&self.options.out);
        let examples = tally.findings.iter().flat_map(|finding| &finding.example.outcomes);
        for outcome in examples.chain(&tally.troubles) {
            if !report.results.contains(outcome) {
                report.add(outcome.clone());
            }
        }
        report.save()?;
        let (path, text) = (self.options.out.join(FILE), format!("{:#}\n", serde_json::json!(tally)));
        report::replace(&path, &text).map_err(|cause| report::Error::Replace(path, cause))?;
        Ok(report)
    }
}
