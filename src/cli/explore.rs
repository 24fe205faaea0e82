//! `rollcheck explore`.

use std::time::Duration;

use rollcheck_cluster::progress::Progress;
use tokio::time::Instant;

use super::{RunOptions, print, signals};
use crate::error::Error;
use crate::explore::{Budget, Search};
use crate::report::{Report, Status};
use crate::run::Session;

const DEFAULT_RUNS: usize = 50;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Decides the scenarios; give each shard of a search its own
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How many scenarios to play [default: 50, or as many as --minutes allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: Option<u32>,

    /// Start no run after this long; the last fifth is left for shrinking and confirming
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_080))]
    minutes: Option<u32>,

    #[command(flatten)]
    options: RunOptions,
}

pub fn explore(args: &Args) -> Result<Status, Error> {
    let out = args.options.out.as_deref().unwrap_or("rollcheck-out".as_ref());
    let [options] = &args.options.resolve(out)?[..] else {
        return Err(Error::usage(
            "a search is of one version; give one --argocd, and run again for the next",
        ));
    };

    let unsaid = if args.minutes.is_some() { usize::MAX } else { DEFAULT_RUNS };
    let budget = Budget {
        runs: args.runs.map_or(unsaid, |runs| runs as usize),
        began: Instant::now(),
        time: args.minutes.map(|minutes| Duration::from_mins(minutes.into())),
    };
    let progress = &Progress::to_stderr();
    let search = async {
        let interrupt = &signals::interrupt(progress)?;
        let session = &Session::new(options.clone(), true, progress.clone(), interrupt.clone());
        session.start().await?;
        let (seed, behaviour) = (args.seed, args.options.behaviour());
        let tally = Search { seed, budget, behaviour, options, session, progress, interrupt }.run().await;
        session.stop().await;
        tally
    };
    let tally = Report::begin(out, |_| crate::runtime()?.block_on(search))?;
    progress.say(&format!("Wrote {}", Report::new(out).page().display()));
    print(&tally);
    Ok(tally.status())
}
