//! Shrinks an occurrence to a small, confirmed fixture, and keeps any side findings made on the way.

use std::path::Path;

use rollcheck_core::history::Verdict;
use rollcheck_scenario::generate::{GeneratedScenario, shrink};

use super::context::{Search, Work};
use super::play::Played;
use super::tally::{Example, Occurrence};
use crate::error::Error;
use crate::report::Outcome;

const CONFIRMATIONS: u32 = 5;

/// What the runs showed besides the cause that they were played for.
#[derive(Default)]
pub struct SideFindings {
    /// One occurrence of each cause that the version is not known to have.
    pub news: Vec<Occurrence>,
    pub troubles: Vec<Outcome>,
}

impl SideFindings {
    /// Returns whether the run has to be kept.
    pub fn note(
        &mut self,
        of: &Occurrence,
        generated: &GeneratedScenario,
        path: &Path,
        played: &Played,
    ) -> bool {
        let Played { outcome, causes, .. } = played;
        let before = self.news.len();
        for cause in causes.iter().filter(|cause| cause.known_as.is_none() && **cause != of.cause) {
            if self.news.iter().all(|found| found.cause != *cause) {
                let example = Example::new(generated, path, vec![outcome.clone()]);
                self.news.push(Occurrence { scenario: of.scenario, cause: cause.clone(), example });
            }
        }
        let is_trouble = has_failed(outcome) || outcome.left_behind.is_some();
        self.troubles.extend(is_trouble.then(|| outcome.clone()));
        is_trouble || self.news.len() > before
    }
}

/// Whether it is an error, or a violation that was cut short.
fn has_failed(outcome: &Outcome) -> bool {
    outcome.is_open() && outcome.verdict != Verdict::Inconclusive
}

impl Search<'_> {
    /// `name` is unique in this search.
    pub(super) async fn reduce(
        &self,
        seen: Occurrence,
        name: String,
    ) -> Result<(Example, SideFindings), Error> {
        let (cause, mut side_findings, mut count) = (&seen.cause, SideFindings::default(), 0);
        let shows = async |generated: &GeneratedScenario| {
            count += 1;
            self.has_time_for(Work::Shrinking).then_some(())?;
            let about = format!("A cut of scenario {} of seed {}.", seen.scenario, self.seed);
            let own_name = format!("seed-{}/{name}-cut-{count}", self.seed);
            let (fixture, path) = self.write(&own_name, &generated.fixture(&about, &[])).ok()?;
            let played = self.play(&fixture, 1).await.ok()?;
            if !side_findings.note(&seen, generated, &path, &played) {
                self.discard(&played.outcome);
                let _ = std::fs::remove_file(path);
            }
            // A run that failed or was interrupted does not say whether the smaller scenario shows the cause.
            let is_void = self.interrupt.is_cancelled() || has_failed(&played.outcome);
            (!is_void).then(|| played.causes.contains(cause))
        };
        let (generated, minimal) = shrink(seen.example.generated.clone(), &cause.applications, shows).await;

        let about = format!("Found by exploration, where it broke `{}`: {}.", cause.rule, cause.summary);
        let (fixture, path) = self
            .write(&format!("found/seed-{}/{name}", self.seed), &generated.fixture(&about, &cause.reports))?;
        let mut example = Example { minimal, ..Example::new(&generated, &path, Vec::new()) };
        for attempt in (1..=CONFIRMATIONS).take_while(|_| self.has_time_for(Work::Confirming)) {
            let played = self.play(&fixture, attempt).await?;
            side_findings.note(&seen, &generated, &path, &played);
            match played.outcome.verdict {
                Verdict::Pass | Verdict::Violation
                    if played.outcome.is_decided() || played.causes.contains(cause) =>
                {
                    example.attempts += 1;
                    example.confirmed += usize::from(played.causes.contains(cause));
                    example.outcomes.push(played.outcome);
                }
                Verdict::Inconclusive if !self.is_cut_short(&played.outcome) => {
                    side_findings.troubles.push(played.outcome);
                }
                _ => {}
            }
        }
        Ok((example, side_findings))
    }
}
