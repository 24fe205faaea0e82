//! `rollcheck run`.

use std::collections::BTreeSet;
use std::path::Path;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use rollcheck_cluster::backend::kept;
use rollcheck_cluster::progress::Progress;
use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::register::Rate;
use tokio_util::sync::CancellationToken;

use super::{RunOptions, print, signals, up};
use crate::catalog;
use crate::error::Error;
use crate::report::{Report, Status};
use crate::run::{Job, Options, Session, Shard};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to play; `all` is every bundled fixture outside `scale` [default: core]
    #[arg(value_name = "SUITE|FIXTURE|PATH")]
    selection: Vec<String>,

    /// Play only the variant with this name
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,

    #[command(flatten)]
    playing: Playing,
}

/// What `run` and `rehearse` share.
#[derive(Debug, clap::Args)]
pub struct Playing {
    /// Play each fixture this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeat: u32,

    /// Play whatever is not as expected, or differs between versions, until it has N attempts
    /// [default: 10, and only for a difference between versions that may be chance]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    confirm: Option<u32>,
    /// Play only the Kth of N even parts of the work
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,

    /// Leave each scenario that does not pass in place, and its cluster up
    #[arg(long)]
    keep: bool,

    /// Exit 1 on any violation, known or not, and on a known one that has gone
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    pub options: RunOptions,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let jobs = of_variant(args.playing.jobs(catalog::select(&args.selection)?), args.variant.as_ref())?;
    for id in &args.playing.options.fixed {
        let fixtures = super::known::find(id)?.fixtures();
        if !jobs.iter().any(|job| fixtures.contains(&*job.fixture.name)) {
            return Err(Error::usage(format!(
                "no selected fixture shows `{id}`; select one of: {}",
                Vec::from_iter(fixtures).join(", ")
            )));
        }
    }
    let versions = args.playing.options.resolve(args.playing.out())?;
    Report::begin(args.playing.out(), |report| args.playing.play(jobs, versions, report, |text| print(text)))
}

pub fn of_variant(mut jobs: Vec<Job>, variant: Option<&String>) -> Result<Vec<Job>, Error> {
    jobs.retain(|job| variant.is_none() || job.variant.as_ref() == variant);
    match variant {
        Some(variant) if jobs.is_empty() => Err(Error::usage(format!(
            "no selected fixture has a variant `{variant}`; `rollcheck list` shows them"
        ))),
        _ => Ok(jobs),
    }
}

impl Playing {
    pub fn out(&self) -> &Path {
        self.options.out.as_deref().unwrap_or("rollcheck-out".as_ref())
    }

    pub fn jobs(&self, fixtures: Vec<Fixture>) -> Vec<Job> {
        Job::all(fixtures, self.repeat, self.options.behaviour())
    }

    pub fn play(
        &self,
        mut jobs: Vec<Job>,
        versions: Vec<Options>,
        report: &mut Report,
        say: fn(&str),
    ) -> Result<Status, Error> {
        // Jobs that need a cluster to themselves go last: on a single cluster they would hold up every job behind them.
        jobs.sort_by_key(|job| job.needs().own_cluster);

        let shares = self.shard.share(&jobs, versions.len());
        if shares.iter().all(Vec::is_empty) {
            let size = jobs.len() * versions.len();
            return Err(Error::usage(format!(
                "this shard is empty; split these {size} attempts into at most {size} shards"
            )));
        }
        let all = versions.iter().flat_map(|options| jobs.iter().map(|job| job.subject(&options.request)));
        report.completion.shards.insert(self.shard.of(&Vec::from_iter(all)));
        let advice = crate::runtime()?.block_on(async {
            let progress = &Progress::to_stderr();
            let interrupt = &signals::interrupt(progress)?;
            let mut run = Run { report, progress, interrupt, say };
            let advice = run.play_each(&versions, &shares, self.keep).await?;
            if !interrupt.is_cancelled() {
                let repeats = Vec::from_iter(shares.iter().map(|jobs| self.repeats(jobs, run.report)));
                run.play_each(&versions, &repeats, false).await?;
            }
            Ok::<_, Error>(advice)
        })?;
        report.completion.complete = report.completion.missing.is_empty();
        let published = report.publish();
        if published.is_ok() {
            Progress::to_stderr().say(&format!("Wrote {}", report.page().display()));
        }
        say(&report.to_string());
        published?;
        advice.iter().for_each(|advice| say(&format!("\n{advice}")));
        Ok(report.status(self.strict))
    }

    /// Further attempts at those of `jobs` whose results a race might explain.
    fn repeats(&self, jobs: &[Job], report: &Report) -> Vec<Job> {
        // Another shard has the other side of a comparison, and may have any attempt.
        let upgrades = if self.shard.is_whole() { report.upgrades() } else { Vec::new() };
        let unproven = upgrades
            .iter()
            .flat_map(|upgrade| upgrade.unproven())
            .map(|played| (played.fixture.as_str(), played.variant.as_deref()));
        // One pass does not show that a race is fixed.
        let is_race = |id: &String| {
            self.options.fixed.contains(id) && catalog::fault(id).is_some_and(|fault| fault.is_race())
        };
        let unexpected = report
            .results
            .iter()
            .filter(|result| !result.expected && self.confirm.is_some() || result.fixed.iter().any(is_race));
        let doubted = BTreeSet::from_iter(
            unproven.chain(unexpected.map(|result| (result.fixture(), result.variant()))),
        );
        let firsts = jobs
            .iter()
            .filter(|job| job.attempt == 1 && doubted.contains(&(&job.fixture.name, job.variant.as_deref())));
        let attempts = self.repeat + 1..=self.confirm.unwrap_or(Rate::ENOUGH as u32);
        let mut repeats = Vec::from_iter(
            attempts.flat_map(|attempt| firsts.clone().map(move |job| Job { attempt, ..job.clone() })),
        );
        repeats.sort_by_key(|job| job.needs().own_cluster);
        repeats
    }
}

/// Plays jobs into a report, one Argo CD version after another.
struct Run<'a> {
    report: &'a mut Report,
    progress: &'a Progress,
    interrupt: &'a CancellationToken,
    say: fn(&str),
}

impl Run<'_> {
    /// `shares` has the jobs of each version. Returns how to reach each cluster that was kept.
    async fn play_each(
        &mut self,
        versions: &[Options],
        shares: &[Vec<Job>],
        keep: bool,
    ) -> Result<Vec<String>, Error> {
        let work = Vec::from_iter(versions.iter().zip(shares).filter(|(_, jobs)| !jobs.is_empty()));
        self.report.completion.plan(
            work.iter().flat_map(|(options, jobs)| jobs.iter().map(|job| job.subject(&options.request))),
        );
        self.report.save()?;
        let mut advice = Vec::new();
        for (options, jobs) in work {
            let options = Options { keep, ..options.clone() };
            if keep {
                advice.extend(self.play_and_keep(options, jobs).await?);
            } else {
                self.play(options, jobs).await?;
            }
        }
        Ok(advice)
    }

    /// Returns whether a scenario was left in place.
    async fn play(&mut self, options: Options, jobs: &[Job]) -> Result<bool, Error> {
        let alone = jobs.iter().filter(|job| job.needs().own_cluster).count();
        let is_mixed = alone > 0 && alone < jobs.len();
        let session = Session::new(options, is_mixed, self.progress.clone(), self.interrupt.clone());
        session.start().await?;
        let mut running: FuturesUnordered<_> =
            jobs.iter().map(async |job| (job, session.run(job).await)).collect();
        let (mut saved, mut has_kept) = (Ok(()), false);
        while let Some((job, outcome)) = running.next().await {
            if outcome.is_final() || !self.interrupt.is_cancelled() {
                self.report.completion.tick_off(&session.subject(job));
            }
            self.progress.suspend(|| (self.say)(&outcome.line()));
            has_kept |= outcome.kept.is_some();
            self.report.add(outcome);
            saved = self.report.save();
        }
        session.stop().await;
        Ok(saved.map(|()| has_kept)?)
    }

    /// Returns how to reach the cluster, if there is anything on it to look at.
    async fn play_and_keep(&mut self, options: Options, jobs: &[Job]) -> Result<Option<String>, Error> {
        let was_up = kept::find(&options.request).is_some();
        let entry = up::ensure(&options.request, self.progress, self.interrupt).await?;
        let has_kept = self.play(options, jobs).await;
        if matches!(has_kept, Ok(true)) {
            return up::directions(&entry).await.map(Some);
        }
        if !was_up {
            entry.take_down().await?;
        }
        has_kept.map(|_| None)
    }
}
