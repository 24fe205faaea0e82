//! `rollcheck run`.

use std::path::Path;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use rollcheck_cluster::backend::kept;
use rollcheck_cluster::progress::Progress;
use rollcheck_scenario::fixture::Fixture;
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

    /// Play only the Kth of N even parts of the work
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,

    /// Leave each scenario that does not pass in place, and its cluster up
    #[arg(long)]
    keep: bool,

    /// Exit 1 on any violation, known or not
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    pub options: RunOptions,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let mut jobs = args.playing.jobs(catalog::select(&args.selection)?);
    if let Some(variant) = &args.variant {
        jobs.retain(|job| job.variant.as_ref() == Some(variant));
        if jobs.is_empty() {
            return Err(Error::usage(format!(
                "no selected fixture has a variant `{variant}`; `rollcheck list` shows them"
            )));
        }
    }
    let versions = args.playing.options.resolve(args.playing.out())?;
    args.playing.play(jobs, versions, |text| print(text)).map(|(status, _)| status)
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
        say: fn(&str),
    ) -> Result<(Status, Report), Error> {
        // Jobs that need a cluster to themselves go last: on a single cluster they would hold up every job behind them.
        jobs.sort_by_key(|job| job.needs().own_cluster);
        let mut report = Report::new(self.out());
        let shares = self.shard.share(&jobs, versions.len());
        if shares.iter().all(Vec::is_empty) {
            let size = jobs.len() * versions.len();
            return Err(Error::usage(format!(
                "this shard is empty; split these {size} attempts into at most {size} shards"
            )));
        }
        report.check_writable()?;

        let advice = crate::runtime()?.block_on(async {
            let progress = Progress::to_stderr();
            let interrupt = signals::interrupt(&progress)?;
            let mut advice = Vec::new();
            for (options, jobs) in versions.into_iter().zip(shares).filter(|(_, jobs)| !jobs.is_empty()) {
                let mut run =
                    Run { jobs: &jobs, report: &mut report, progress: &progress, interrupt: &interrupt, say };
                if self.keep {
                    advice.extend(run.play_and_keep(Options { keep: true, ..options }).await?);
                } else {
                    run.play(options).await?;
                }
            }
            Ok::<_, Error>(advice)
        })?;
        let published = report.publish();
        if published.is_ok() {
            Progress::to_stderr().say(&format!("Wrote {}", report.page().display()));
        }
        say(&report.to_string());
        published?;
        advice.iter().for_each(|advice| say(&format!("\n{advice}")));
        Ok((report.status(self.strict), report))
    }
}

/// The work on one Argo CD version.
struct Run<'a> {
    jobs: &'a [Job],
    report: &'a mut Report,
    progress: &'a Progress,
    interrupt: &'a CancellationToken,
    say: fn(&str),
}

impl Run<'_> {
    /// Returns whether a scenario was left in place.
    async fn play(&mut self, options: Options) -> Result<bool, Error> {
        let alone = self.jobs.iter().filter(|job| job.needs().own_cluster).count();
        let is_mixed = alone > 0 && alone < self.jobs.len();
        let session = Session::new(options, is_mixed, self.progress.clone(), self.interrupt.clone());
        session.start().await?;
        let mut running: FuturesUnordered<_> = self.jobs.iter().map(|job| session.run(job)).collect();
        let (mut saved, mut has_kept) = (Ok(()), false);
        while let Some(outcome) = running.next().await {
            self.progress.suspend(|| (self.say)(&outcome.line()));
            has_kept |= outcome.kept.is_some();
            self.report.add(outcome);
            saved = self.report.save();
        }
        session.stop().await;
        Ok(saved.map(|()| has_kept)?)
    }

    /// Returns how to reach the cluster, if there is anything on it to look at.
    async fn play_and_keep(&mut self, options: Options) -> Result<Option<String>, Error> {
        let was_up = kept::find(&options.request).is_some();
        let entry = up::ensure(&options.request, self.progress, self.interrupt).await?;
        let has_kept = self.play(options).await;
        if matches!(has_kept, Ok(true)) {
            return up::directions(&entry).await.map(Some);
        }
        if !was_up {
            entry.take_down().await?;
        }
        has_kept.map(|_| None)
    }
}
