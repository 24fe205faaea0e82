//! `rollcheck bundle`.

use std::path::PathBuf;

use super::print;
use crate::bundle::Bundle;
use crate::catalog;
use crate::error::Error;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The result's history.jsonl, or the directory that holds it
    history: PathBuf,

    /// A new or empty directory
    #[arg(long, value_name = "DIR", default_value = "rollcheck-bundle")]
    out: PathBuf,

    /// Where your fixture is, if it has moved since the run
    #[arg(long, value_name = "FILE")]
    fixture: Option<PathBuf>,

    /// Your own file of known violations, in place of the bundled one
    #[arg(long, value_name = "FILE", env = "ROLLCHECK_EXPECTATIONS")]
    expectations: Option<PathBuf>,
}

pub fn bundle(args: &Args) -> Result<(), Error> {
    let history = crate::report::history_at(&args.history);
    let expectations = catalog::expectations(args.expectations.as_deref())?;
    let bundle = Bundle::gather(&history, args.fixture.as_deref(), &expectations)?;
    let _lock = crate::report::Lock::take(&args.out)?;
    bundle.write(&args.out)?;
    let out = args.out.display();
    print(format!(
        "The text for a bug report is in {out}/issue.md.\n{out}/replay runs: {}",
        bundle.command()
    ));
    if bundle.has_newer_fixture {
        print(
            "The bundled fixture has changed since this run, so the packed steps may differ from the history's.",
        );
    }
    Ok(())
}
