//! `rollcheck bisect`.

use std::path::Path;

use rollcheck_cluster::backend::{self, Backend};
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::{self, Wanted};
use semver::Version;

use super::{RunOptions, print, signals, target};
use crate::bisect::{self, Player, Trial};
use crate::catalog;
use crate::error::Error;
use crate::report::{Report, Status};
use crate::run::{Job, Options};

/// `git bisect run` skips a commit on this exit code.
const SKIP: u8 = 125;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exit codes:
  0  The change lies between two releases that are next to each other
  2  Bad input, or both ends go the same way
  3  A release that matters gave no verdict
With --argocd-binary in place of --good and --bad, as `git bisect run` wants them:
  0 for good, 1 for bad, and 125 to skip a build that gives no verdict")]
pub struct Args {
    /// A bundled fixture, or a path
    fixture: String,
    /// A release on one side of the change
    #[arg(
        long,
        value_name = "VERSION",
        requires = "bad",
        required_unless_present = "argocd_binary",
        conflicts_with = "argocd_binary"
    )]
    good: Option<Wanted>,
    /// A release on the other side, which may be the older
    #[arg(long, value_name = "VERSION", requires = "good")]
    bad: Option<Wanted>,
    /// With --argocd-binary: a build that passes is the bad one, so that git finds the commit with the fix
    #[arg(long, requires = "argocd_binary")]
    find_fix: bool,
    /// Play only the variant with this name
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Attempts on each release [default: 3, and for a race as many as its rate takes; 10 with --argocd-binary]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    repeat: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: RunOptions,
}

pub fn bisect(args: &Args) -> Result<u8, Error> {
    let fixtures = catalog::select(std::slice::from_ref(&args.fixture))?;
    let jobs =
        super::run::of_variant(Job::all(fixtures, 1, args.options.behaviour()), args.variant.as_ref())?;
    let out = args.options.out.as_deref().unwrap_or("rollcheck-out".as_ref());
    let ends = target::resolve(&Vec::from_iter(args.good.iter().chain(&args.bad).cloned()))?;
    Report::begin(out, |report| {
        let code = crate::runtime()?.block_on(async {
            let progress = &Progress::to_stderr();
            let mut player = Player { jobs, report, progress, interrupt: &signals::interrupt(progress)? };
            match &Vec::from_iter(ends)[..] {
                [] => args.judge_build(&mut player, out).await,
                [good, bad] => args.search([good, bad], &mut player, out).await,
                _ => Err(Error::usage("--good and --bad are the same release")),
            }
        })?;
        report.completion.complete = true;
        report.publish()?;
        Ok(code)
    })
}

impl Args {
    fn options_for(&self, version: &Version, out: &Path) -> Result<Options, Error> {
        let mut options = self.options.clone();
        options.target.argocd = vec![Wanted::Exact(version.clone())];
        Ok(options.resolve(out)?.swap_remove(0))
    }

    async fn search(
        &self,
        [good, bad]: [&Version; 2],
        player: &mut Player<'_>,
        out: &Path,
    ) -> Result<u8, Error> {
        if self.options_for(good, out)?.request.backend == Backend::Existing {
            return Err(Error::usage("an existing cluster has one version; bisect on `local` or `kind`"));
        }
        let (low, high) = (good.min(bad), good.max(bad));
        let mut all = tools::available(player.progress).await.map_err(backend::Error::from)?;
        all.extend([good.clone(), bad.clone()]);
        let mut releases = Vec::from_iter(all.range(low..=high).cloned());
        if good > bad {
            releases.reverse();
        }
        let play = async |version: &Version, trial: &mut Trial, count| {
            player.play(self.options_for(version, out)?, trial, count).await
        };
        let found = bisect::bisect(releases, self.repeat.map(usize::from), play).await?;
        print(if self.json { format!("{:#}", found.to_json()) } else { found.to_string() });
        Ok(if found.skipped.is_empty() { Status::AsExpected } else { Status::Undecided } as u8)
    }

    /// One step of `git bisect run`. Known faults excuse nothing, since every commit of a branch reports one version.
    async fn judge_build(&self, player: &mut Player<'_>, out: &Path) -> Result<u8, Error> {
        let (mut trial, count) = (Trial::default(), self.repeat.map_or(10, usize::from));
        player.play(self.options.resolve(out)?.swap_remove(0), &mut trial, count).await?;
        let (causes, rate) = (trial.causes(), trial.rate(&trial.causes()));
        let (code, words) = match &trial.obstacle {
            _ if rate.shown > 0 => {
                (u8::from(!self.find_fix), format!("{} in {rate}", Vec::from_iter(causes).join(" or ")))
            }
            Some(obstacle) => (SKIP, format!("no verdict, so the commit is skipped; {obstacle}")),
            None => (u8::from(self.find_fix), format!("pass in {count} of {count}")),
        };
        print(crate::report::wrapped(&words, "", 0));
        Ok(code)
    }
}
