//! Plays generated scenarios side by side, shrinks the first to show each cause, and saves the results as it goes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, TryFutureExt};
use rollcheck_core::history::Verdict;
use rollcheck_plan::rehearsal;
use rollcheck_scenario::generate::{Forecast, GeneratedScenario, Generator};

use super::context::{Search, Work};
use super::play::Played;
use super::reduce::SideFindings;
use super::tally::{Example, Occurrence, Tally};
use crate::controller::ARGOCD;
use crate::error::Error;
use crate::report::{self, Outcome, Report};

/// After this many errors in a row, we assume that no cluster will start, and stop.
const MOST_ERRORS: usize = 3;

enum Done {
    Scenario(usize, GeneratedScenario, PathBuf, Box<Played>),
    Reduced(usize, Example, SideFindings),
}

impl Search<'_> {
    pub async fn run(&self) -> Result<Tally, Error> {
        let controller = self.behaviour.map_or(ARGOCD, |behaviour| behaviour.name).to_owned();
        let mut tally = Tally::new(self.seed, self.options.request.argocd.clone(), controller);
        let (mut errors, mut names) = (0, BTreeSet::new());
        let mut all_generated = (1..).zip(Generator::new(self.seed)).take(self.budget.runs);
        let mut tasks: FuturesUnordered<LocalBoxFuture<Result<Done, Error>>> = FuturesUnordered::new();
        loop {
            while self.has_time_for(Work::Shrinking) {
                let Some((index, seen)) = tally.next_to_shrink() else { break };
                let name = format!(
                    "{} {}",
                    seen.cause.rule,
                    seen.cause.fault.as_ref().unwrap_or(&seen.cause.summary)
                );
                let work = self.reduce(seen, rehearsal::unique(&name, 100, &mut names));
                tasks.push(
                    work.map_ok(move |(example, side_findings)| Done::Reduced(index, example, side_findings))
                        .boxed_local(),
                );
            }
            while errors < MOST_ERRORS
                && tasks.len() < self.options.jobs
                && self.has_time_for(Work::Searching)
            {
                let Some((number, generated)) = all_generated.next() else { break };
                tasks.push(self.scenario(number, generated).boxed_local());
            }
            match tasks.next().await.transpose()? {
                None => break,
                Some(Done::Reduced(index, example, side_findings)) => {
                    side_findings.news.into_iter().for_each(|seen| self.note(&mut tally, seen));
                    side_findings
                        .troubles
                        .into_iter()
                        .for_each(|outcome| self.note_trouble(&mut tally, outcome));
                    if let Some(file) = tally.adopt(index, example) {
                        let _ = std::fs::remove_file(file);
                    }
                }
                Some(Done::Scenario(_, _, _, played)) if self.is_cut_short(&played.outcome) => {}
                Some(Done::Scenario(scenario, generated, path, played)) => {
                    let Played { outcome, causes, states } = *played;
                    errors = if outcome.verdict == Verdict::Error { errors + 1 } else { 0 };
                    tally.count(&outcome, Forecast::of(&generated).into_iter().map(|(aim, _)| aim), states);
                    for cause in causes {
                        let example = Example::new(&generated, &path, vec![outcome.clone()]);
                        self.note(&mut tally, Occurrence { scenario, cause, example });
                    }
                    if outcome.is_open() || outcome.left_behind.is_some() {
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

    async fn scenario(&self, number: usize, generated: GeneratedScenario) -> Result<Done, Error> {
        let about = format!("Scenario {number} of seed {}.", self.seed);
        let (fixture, path) =
            self.write(&format!("seed-{}/{number}", self.seed), &generated.fixture(&about, &[]))?;
        let played = self.play(&fixture, 1).await?;
        let is_wanted = self.options.snapshots || played.outcome.left_behind.is_some();
        if played.outcome.verdict == Verdict::Pass && !is_wanted {
            self.discard(&played.outcome);
        }
        Ok(Done::Scenario(number, generated, path, Box::new(played)))
    }

    fn note(&self, tally: &mut Tally, seen: Occurrence) {
        let Occurrence { scenario, cause, .. } = &seen;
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
        report.completion.complete = !tally.interrupted;
        report.save()?;
        let (path, text) =
            (self.options.out.join(report::EXPLORATION_FILE), format!("{:#}\n", serde_json::json!(tally)));
        report::replace(&path, &text).map_err(|cause| report::Error::Replace(path, cause))?;
        Ok(report)
    }
}
