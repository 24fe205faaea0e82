//! `rollcheck learn`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rollcheck_scenario::fixture::Fixture;

use super::print;
use crate::catalog;
use crate::error::Error;
use crate::report::{self, Outcome, Report};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Output directories of `run`
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,

    /// The file to rewrite; a new one starts from the bundled expectations
    #[arg(long, value_name = "FILE", env = "ROLLCHECK_EXPECTATIONS")]
    expectations: PathBuf,

    /// Print the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn learn(args: &Args) -> Result<(), Error> {
    let path = &args.expectations;
    let mut expectations = catalog::expectations(Some(path.as_path()).filter(|path| path.exists()))?;
    let mut results = Vec::new();
    for run in &args.runs {
        results.extend(Report::open(run)?.results);
    }
    let observations: Vec<_> = results.iter().filter_map(Outcome::observation).collect();
    if observations.is_empty() {
        return Err(Error::usage("these reports hold no `pass` or `violation` of Argo CD's own controller"));
    }
    let before = expectations.to_yaml();
    let bundled = catalog::fixtures()?;
    expectations.learn(&observations, |name| {
        let declared = bundled.iter().filter(|fixture| fixture.name == name).flat_map(Fixture::variants);
        let reported = results.iter().filter(|result| result.fixture() == name);
        let all = declared.chain(reported.map(|result| result.subject.variant.clone())).flatten();
        Vec::from_iter(all.collect::<BTreeSet<_>>())
    });
    let after = expectations.to_yaml();

    let name = path.display().to_string();
    let diff = similar::TextDiff::from_lines(&before, &after).unified_diff().header(&name, &name).to_string();
    print(if diff.is_empty() { "The expectations hold as they are." } else { diff.trim_end() });
    if !args.dry_run && (before != after || !path.exists()) {
        // A rewrite has no place for comments, so the user's own text is kept beside it.
        if std::fs::read_to_string(path).is_ok_and(|text| text != before) {
            let backup = path.with_added_extension("orig");
            std::fs::copy(path, &backup).map_err(|cause| report::Error::Replace(backup.clone(), cause))?;
            print(format!("The file as you wrote it is in {}.", backup.display()));
        }
        report::replace(path, &after).map_err(|cause| report::Error::Replace(path.clone(), cause))?;
    }
    Ok(())
}
