//! `rollcheck learn`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::register::Fault;
use rollcheck_scenario::suite::Observation;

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
    #[arg(long, value_name = "FILE", env = "ROLLCHECK_EXPECTATIONS", required_unless_present = "register")]
    expectations: Option<PathBuf>,
    /// Rewrite the measurements in this directory of faults instead
    #[arg(long, value_name = "DIR")]
    register: Option<PathBuf>,
    /// Print the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn learn(args: &Args) -> Result<(), Error> {
    let results =
        Report::results_of(args.runs.iter().map(|run| Report::open(run)).collect::<Result<_, _>>()?);
    let observations: Vec<_> = results.iter().filter_map(Outcome::observation).collect();
    if observations.is_empty() {
        return Err(Error::usage("these reports hold no `pass` or `violation` of Argo CD's own controller"));
    }
    if let Some(directory) = &args.register {
        return args.measure(directory, &results, &observations);
    }
    args.expectations.iter().try_for_each(|path| args.rewrite(path, &results, &observations))
}

impl Args {
    fn rewrite(&self, path: &Path, results: &[Outcome], observations: &[Observation]) -> Result<(), Error> {
        let mut expectations = catalog::expectations(Some(path).filter(|path| path.exists()))?;
        let (before, bundled) = (expectations.to_yaml(), catalog::fixtures()?);
        expectations.learn(observations, catalog::register()?, |name| {
            let declared = bundled.iter().filter(|fixture| fixture.name == name).flat_map(Fixture::variants);
            let reported = results.iter().filter(|result| result.fixture() == name);
            let all = declared.chain(reported.map(|result| result.subject.variant.clone())).flatten();
            Vec::from_iter(all.collect::<BTreeSet<_>>())
        });
        let after = expectations.to_yaml();
        print(if before == after {
            "The expectations hold as they are.".to_owned()
        } else {
            diff(path, &before, &after)
        });
        if self.dry_run || before == after && path.exists() {
            return Ok(());
        }
        // A rewrite has no place for comments, so the user's own text is kept beside it.
        if fs::read(path).is_ok_and(|bytes| bytes != before.as_bytes()) {
            print(format!("The file as you wrote it is in {}.", back_up(path)?.display()));
        }
        write(path, &after)
    }

    fn measure(
        &self,
        directory: &Path,
        results: &[Outcome],
        observations: &[Observation],
    ) -> Result<(), Error> {
        let is_unexplained = |result: &&Outcome| {
            result.observation().is_some_and(|seen| seen.broken.iter().any(|broken| broken.fault.is_none()))
        };
        if let Some(Outcome { subject, .. }) = results.iter().find(is_unexplained) {
            return Err(Error::usage(format!(
                "{:?} on {} has a violation with no fault; add the fault, and then `rollcheck check` the histories again",
                subject.title(),
                subject.argocd
            )));
        }
        let mut rewrites = Vec::new();
        for path in catalog::files_under(directory, &["yaml"])? {
            let (id, before) =
                (path.file_stem().unwrap_or_default().to_string_lossy(), catalog::read(&path)?);
            let mut fault = Fault::parse(&id, &before).map_err(catalog::Error::from)?;
            fault.measure(observations);
            let after = fault.rewrite(&before);
            // A file in an unusual layout must not be spoilt.
            Fault::parse(&id, &after).map_err(catalog::Error::from)?;
            rewrites.extend((before != after).then_some((path, before, after)));
        }
        for (path, before, after) in &rewrites {
            print(diff(path, before, after));
            if !self.dry_run {
                write(path, after)?;
            }
        }
        print(format!("The measurements of {} faults differ.", rewrites.len()));
        Ok(())
    }
}

fn diff(path: &Path, before: &str, after: &str) -> String {
    let name = path.display().to_string();
    similar::TextDiff::from_lines(before, after)
        .unified_diff()
        .header(&name, &name)
        .to_string()
        .trim_end()
        .to_owned()
}

/// An earlier copy may be all that is left of the user's comments, so it is never overwritten.
fn back_up(path: &Path) -> Result<PathBuf, report::Error> {
    let first = path.with_added_extension("orig");
    let mut names = std::iter::once(first.clone())
        .chain((2..).map(|number: u32| first.with_added_extension(number.to_string())));
    let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::copy(path, &backup).map_err(|cause| report::Error::Replace(backup.clone(), cause))?;
    Ok(backup)
}

/// Writes through a link, even one whose target does not exist yet.
fn write(path: &Path, text: &str) -> Result<(), Error> {
    let written = match path.canonicalize() {
        Ok(target) => report::replace(&target, text),
        Err(_) => fs::write(path, text),
    };
    Ok(written.map_err(|cause| report::Error::Replace(path.to_owned(), cause))?)
}
