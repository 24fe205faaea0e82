//! Plays invented plots side by side, shrinks the first of each cause, and keeps what it has on disk.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::cause::{self, Cause};
use super::forecast::Forecast;
use super::invent::Inventor;
use super::plot::Plot;
use super::shrink::shrink;
use super::state::{self, State};
use super::tally::{Example, Tally};
use crate::controller::{ARGOCD, Conduct};
use crate::error::Error;
use crate::fixture::Fixture;
use crate::history::Verdict;
use crate::progress::Progress;
use crate::report::{self, Outcome, Report};
use crate::run::{Job, Options, Session};
use crate::{catalog, rehearsal};

const FILE: &str = "exploration.json";
const CONFIRMATIONS: u32 = 5;
/// How many sightings of one cause are shrunk, while none gives a fixture that mostly shows it.
const TRIES: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub runs: usize,
    pub began: Instant,
    pub time: Option<Duration>,
}

/// Each must be over by this percentage of the time, so that the last finding is shrunk and confirmed too.
#[derive(Clone, Copy)]
enum Work {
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

struct Played {
    outcome: Outcome,
    causes: Vec<Cause>,
    states: BTreeSet<State>,
}

enum Done {
    Scenario(usize, Plot, PathBuf, Box<Played>),
    Shrunk(usize, Example),
}

impl Search<'_> {
    pub async fn run(&self) -> Result<Tally, Error> {
        let controller = self.conduct.map_or(ARGOCD, |conduct| conduct.name).to_owned();
        let mut tally = Tally::new(self.seed, self.options.request.argocd.clone(), controller);
        let (mut undecided, mut names) = (Vec::new(), BTreeSet::new());
        let mut plots = (1..).zip(Inventor::new(self.seed)).take(self.budget.runs);
        let mut tasks: FuturesUnordered<LocalBoxFuture<Result<Done, Error>>> = FuturesUnordered::new();
        let mut has_cluster = true;
        loop {
            while has_cluster && tasks.len() < self.options.jobs && self.has_time_for(Work::Searching) {
                let Some((number, plot)) = plots.next() else { break };
                tasks.push(self.scenario(number, plot).boxed_local());
            }
            match tasks.next().await.transpose()? {
                None => break,
                Some(Done::Shrunk(index, example)) => tally.findings[index].adopt(example),
                Some(Done::Scenario(_, _, _, played))
                    if self.interrupt.is_cancelled() && played.outcome.verdict == Verdict::Inconclusive => {}
                Some(Done::Scenario(number, plot, path, played)) => {
                    let Played { outcome, causes, states } = *played;
                    tally.argocd = outcome.subject.argocd.clone();
                    *tally.verdicts.entry(outcome.verdict).or_default() += 1;
                    for (aim, _) in Forecast::of(&plot) {
                        tally.states.entry(aim).or_default();
                    }
                    states.into_iter().for_each(|state| *tally.states.entry(state).or_default() += 1);
                    for cause in causes {
                        let seen =
                            Example { outcomes: vec![outcome.clone()], ..example(&plot, path.clone()) };
                        let (index, finding) = tally.note(number, &cause, seen);
                        if finding.scenarios.len() == 1 {
                            let news = if cause.known_as.is_some() { "known" } else { "new" };
                            self.progress.say(&format!(
                                "Scenario {number} breaks {} ({news}): {}",
                                cause.rule, cause.summary
                            ));
                        }
                        let is_weak = finding.example.confirmed * 2 <= finding.example.attempts;
                        if is_weak && !finding.is_shrinking && finding.tries < TRIES {
                            (finding.is_shrinking, finding.tries) = (true, finding.tries + 1);
                            let name = rehearsal::unique(
                                &format!("{} {}", cause.rule, cause.summary),
                                100,
                                &mut names,
                            );
                            let work = self.reduce(plot.clone(), cause, name);
                            tasks.push(
                                work.map(move |example| Ok(Done::Shrunk(index, example?))).boxed_local(),
                            );
                        }
                    }
                    if matches!(outcome.verdict, Verdict::Inconclusive | Verdict::Error) {
                        self.progress.say(&outcome.line());
                        has_cluster &= outcome.history.is_some();
                        undecided.push(outcome);
                    }
                }
            }
            self.save(&tally, &undecided)?;
        }
        tally.interrupted = self.interrupt.is_cancelled();
        self.save(&tally, &undecided)?.publish()?;
        Ok(tally)
    }

    fn has_time_for(&self, work: Work) -> bool {
        let Budget { began, time, .. } = self.budget;
        !self.interrupt.is_cancelled() && time.is_none_or(|time| began.elapsed() < time * work as u32 / 100)
    }

    async fn scenario(&self, number: usize, plot: Plot) -> Result<Done, Error> {
        let about = format!("Scenario {number} of seed {}.", self.seed);
        let (fixture, path) =
            self.write(&format!("seed-{}/{number}", self.seed), &plot.fixture(&about, &[]))?;
        let played = self.play(&fixture, 1).await?;
        if played.outcome.verdict == Verdict::Pass {
            self.discard(&played.outcome);
        }
        Ok(Done::Scenario(number, plot, path, Box::new(played)))
    }

    async fn reduce(&self, plot: Plot, cause: Cause, name: String) -> Result<Example, Error> {
        let shows = async |plot: &Plot| {
            let fixture = Fixture::parse(&format!("trial/{name}"), &name, &plot.fixture("A trial.", &[]));
            let played = self
                .play(&Arc::new(fixture.ok().filter(|_| self.has_time_for(Work::Shrinking))?), 1)
                .await
                .ok()?;
            self.discard(&played.outcome);
            (!self.interrupt.is_cancelled()).then(|| played.causes.contains(&cause))
        };
        let (plot, minimal) = shrink(plot, &cause.cast, shows).await;
        let about = format!("Found by exploration, where it broke `{}`: {}.", cause.rule, cause.summary);
        let (fixture, path) = self.write(&format!("found/{name}"), &plot.fixture(&about, &cause.reports))?;
        let mut example = Example { minimal, ..example(&plot, path) };
        for attempt in (1..=CONFIRMATIONS).take_while(|_| self.has_time_for(Work::Confirming)) {
            let played = self.play(&fixture, attempt).await?;
            if matches!(played.outcome.verdict, Verdict::Pass | Verdict::Violation) {
                example.attempts += 1;
                example.confirmed += usize::from(played.causes.contains(&cause));
                example.outcomes.push(played.outcome);
            }
        }
        Ok(example)
    }

    async fn play(&self, fixture: &Arc<Fixture>, attempt: u32) -> Result<Played, Error> {
        let job = Job { fixture: fixture.clone(), variant: None, attempt, conduct: self.conduct };
        let mut outcome = self.session.run_unsorted(&job).await;
        let Some(path) = outcome.history.as_ref() else {
            return Ok(Played { outcome, causes: Vec::new(), states: BTreeSet::new() });
        };
        let history = report::open_history(&self.options.out.join(path))?;
        let known = self.conduct.is_none().then_some((&*self.options.expectations, &history.header.argocd));
        let mut causes = Vec::new();
        for violation in outcome.violations.iter().filter(|_| outcome.verdict == Verdict::Violation) {
            causes
                .extend(Some(cause::of(violation, &history, known)).filter(|cause| !causes.contains(cause)));
        }
        // Expectations go by a fixture's name, and none has this one's.
        if causes.iter().all(|cause| cause.known_as.is_some()) {
            outcome.expected = true;
            outcome.differences.clear();
            outcome.reports = causes.iter().flat_map(|cause| cause.reports.clone()).collect();
        }
        Ok(Played { outcome, causes, states: state::reached(&history) })
    }

    fn write(&self, name: &str, text: &str) -> Result<(Arc<Fixture>, PathBuf), Error> {
        let path = self.options.out.join("fixtures").join(name).with_added_extension("yaml");
        let written =
            std::fs::create_dir_all(path.with_file_name("")).and_then(|()| report::replace(&path, text));
        written.map_err(|cause| report::Error::Replace(path.clone(), cause))?;
        Ok((Arc::new(catalog::fixture_at(&path)?), path))
    }

    /// An hour's search would otherwise leave gigabytes of logs that show nothing.
    fn discard(&self, outcome: &Outcome) {
        let _ = std::fs::remove_dir_all(self.options.out.join(outcome.subject.directory()));
    }

    fn save(&self, tally: &Tally, undecided: &[Outcome]) -> Result<Report, Error> {
        let mut report = Report::new(&self.options.out);
        for outcome in tally.findings.iter().flat_map(|finding| &finding.example.outcomes).chain(undecided) {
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

fn example(plot: &Plot, fixture: PathBuf) -> Example {
    let (applications, steps) = (plot.apps.len(), plot.steps().len());
    Example { fixture, applications, steps, minimal: false, confirmed: 0, attempts: 0, outcomes: Vec::new() }
}
