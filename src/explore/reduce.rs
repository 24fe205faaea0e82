//! Turns a sighting into a small, confirmed fixture, and keeps whatever else shows on the way.

use std::path::Path;

use super::play::Played;
use super::plot::Plot;
use super::search::{Search, Work};
use super::shrink::shrink;
use super::tally::{Example, Sighting};
use crate::error::Error;
use crate::history::Verdict;
use crate::report::Outcome;

const CONFIRMATIONS: u32 = 5;

/// What the runs showed besides the cause that they were played for.
#[derive(Default)]
pub struct Asides {
    /// One for each cause that the version is not known to have.
    pub news: Vec<Sighting>,
    pub troubles: Vec<Outcome>,
}

impl Asides {
    /// Returns whether the run has to be kept.
    pub fn note(&mut self, of: &Sighting, plot: &Plot, path: &Path, played: &Played) -> bool {
        let Played { outcome, causes, .. } = played;
        let before = self.news.len();
        for cause in causes.iter().filter(|cause| cause.known_as.is_none() && **cause != of.cause) {
            if self.news.iter().all(|own| own.cause != *cause) {
                let example = Example::new(plot, path, vec![outcome.clone()]);
                self.news.push(Sighting { scenario: of.scenario, cause: cause.clone(), example });
            }
        }
        let is_trouble = outcome.verdict == Verdict::Error || outcome.left_behind.is_some();
        self.troubles.extend(is_trouble.then(|| outcome.clone()));
        is_trouble || self.news.len() > before
    }
}

impl Search<'_> {
    /// `name` is unique in this search.
    pub(super) async fn reduce(&self, seen: Sighting, name: String) -> Result<(Example, Asides), Error> {
        let (cause, mut asides, mut count) = (&seen.cause, Asides::default(), 0);
        let shows = async |plot: &Plot| {
            count += 1;
            self.has_time_for(Work::Shrinking).then_some(())?;
            let about = format!("A cut of scenario {} of seed {}.", seen.scenario, self.seed);
            let own_name = format!("seed-{}/{name}-cut-{count}", self.seed);
            let (fixture, path) = self.write(&own_name, &plot.fixture(&about, &[])).ok()?;
            let played = self.play(&fixture, 1).await.ok()?;
            if !asides.note(&seen, plot, &path, &played) {
                self.discard(&played.outcome);
                let _ = std::fs::remove_file(path);
            }
            // A run that failed says nothing of its cut.
            let is_void = self.interrupt.is_cancelled() || played.outcome.verdict == Verdict::Error;
            (!is_void).then(|| played.causes.contains(cause))
        };
        let (plot, minimal) = shrink(seen.example.plot.clone(), &cause.cast, shows).await;

        let about = format!("Found by exploration, where it broke `{}`: {}.", cause.rule, cause.summary);
        let (fixture, path) =
            self.write(&format!("found/seed-{}/{name}", self.seed), &plot.fixture(&about, &cause.reports))?;
        let mut example = Example { minimal, ..Example::new(&plot, &path, Vec::new()) };
        for attempt in (1..=CONFIRMATIONS).take_while(|_| self.has_time_for(Work::Confirming)) {
            let played = self.play(&fixture, attempt).await?;
            asides.note(&seen, &plot, &path, &played);
            match played.outcome.verdict {
                Verdict::Pass | Verdict::Violation => {
                    example.attempts += 1;
                    example.confirmed += usize::from(played.causes.contains(cause));
                    example.outcomes.push(played.outcome);
                }
                Verdict::Inconclusive if !self.is_cut_short(&played.outcome) => {
                    asides.troubles.push(played.outcome);
                }
                _ => {}
            }
        }
        Ok((example, asides))
    }
}
