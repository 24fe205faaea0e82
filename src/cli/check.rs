//! `rollcheck check`.

use std::path::{Path, PathBuf};

use super::print;
use crate::catalog;
use crate::error::Error;
use crate::report::{self, Outcome, Report, Status};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files that `run` wrote
    #[arg(value_name = "HISTORY", required = true)]
    histories: Vec<PathBuf>,

    /// Write a report here, with copies of the histories
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Exit 1 on any violation, known or not, and on a known one that has gone
    #[arg(long)]
    strict: bool,

    /// Your own file of known violations, in place of the bundled one
    #[arg(long, value_name = "FILE", env = "ROLLCHECK_EXPECTATIONS")]
    expectations: Option<PathBuf>,
}

pub fn check(args: &Args) -> Result<Status, Error> {
    let expectations = catalog::expectations(args.expectations.as_deref())?;
    let mut report = Report::new(args.out.as_deref().unwrap_or(Path::new("")));
    let _lock = args.out.is_some().then(|| report.take_directory()).transpose()?;
    for path in &args.histories {
        let path = &report::history_at(path);
        let mut outcome = Outcome::judged(&report::open_history(path)?, path, &expectations);
        if args.out.is_some() {
            outcome.history = Some(report.adopt(path, &outcome)?);
        }
        print(outcome.line());
        report.add(outcome);
    }
    if args.out.is_some() {
        report.publish()?;
    }
    print(&report);
    Ok(report.status(args.strict))
}
