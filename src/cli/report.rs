//! `rollcheck report`.

use std::path::PathBuf;

use super::print;
use crate::error::Error;
use crate::report::{Report, Status};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Output directories of `run`
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,

    /// Where the merged report goes, with copies of the histories and logs
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Exit 1 on any violation, known or not, and on a known one that has gone
    #[arg(long)]
    strict: bool,
}

pub fn report(args: &Args) -> Result<Status, Error> {
    let open = || args.runs.iter().map(|path| Report::open(path)).collect::<Result<Vec<_>, _>>();
    // Bad input makes no directory. One of the runs may lie in that directory, so they are read again under its lock.
    open()?;
    let _lock = Report::new(&args.out).take_directory()?;
    let runs = open()?;
    let mut merged = Report::merge(runs, &args.out)?;
    if merged.results.is_empty() && merged.completion.gap().is_none() {
        return Err(Error::usage("these reports hold no results"));
    }
    merged.publish()?;
    print(merged.table());
    merged.completion.gap().iter().for_each(|gap| print(crate::report::wrapped(gap, "", 0)));
    print(merged.totals());
    Ok(merged.status(args.strict))
}
