//! `rollcheck compare`.

use std::path::{Path, PathBuf};

use semver::Version;

use super::print;
use super::target::version;
use crate::error::Error;
use crate::report::{Report, Shift, Status, Upgrade};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exit codes:
  0  Nothing is newly broken or more frequent
  1  Something is
  2  Bad input, or nothing to compare
  3  Nothing is seen to be, but a run is unfinished, a result is undecided, or a new violation may be chance")]
pub struct Args {
    /// The output directory of a run on two versions, or of the run before
    #[arg(value_name = "DIR")]
    before: PathBuf,

    /// The output directory of the run after
    #[arg(value_name = "NEWER")]
    after: Option<PathBuf>,

    /// The version that you have; needed where a report has more than the comparison takes
    #[arg(long, value_name = "VERSION", value_parser = version)]
    from: Option<Version>,

    /// The version that you would move to
    #[arg(long, value_name = "VERSION", value_parser = version)]
    to: Option<Version>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn compare(args: &Args) -> Result<Status, Error> {
    let old = open(&args.before)?;
    let new = args.after.as_deref().map(open).transpose()?;
    let gaps = Vec::from_iter([&old].into_iter().chain(&new).filter_map(|report| report.completion.gap()));
    match compare_open(args, &old, new.as_ref()) {
        // A run that was killed early has too little to compare, which is not the user's mistake.
        Err(_) if !gaps.is_empty() => Err(Error::unfinished(gaps.join(" "))),
        other => other,
    }
}

fn compare_open(args: &Args, old: &Report, new: Option<&Report>) -> Result<Status, Error> {
    let (mut from, mut to) = (args.from.as_ref(), args.to.as_ref());
    if let (None, [older, newer]) = (&new, &Vec::from_iter(old.versions())[..]) {
        let other =
            |taken: Option<&Version>, first, second| if taken == Some(first) { second } else { first };
        from = from.or(Some(other(to, *older, *newer)));
        to = to.or(Some(other(from, *newer, *older)));
    }
    let from = choose(old, from, "--from")?;
    let to = choose(new.unwrap_or(old), to, "--to")?;
    if new.is_none() && from == to {
        return Err(Error::usage(format!(
            "both sides are {from} of one report; give two reports, or a run on two versions"
        )));
    }
    let upgrade = Upgrade::new((old, from), (new.unwrap_or(old), to));
    if upgrade.changes.iter().all(|fixture| fixture.change == Shift::NotCompared) {
        return Err(Error::usage("no fixture was played on both sides; run the same selection on each"));
    }
    if args.json {
        print(format!("{:#}", serde_json::json!(upgrade)));
    } else {
        print(&upgrade);
    }
    Ok(upgrade.status())
}

fn open(path: &Path) -> Result<Report, Error> {
    match path.to_str().map(version) {
        Some(Ok(named)) if !path.exists() => Err(Error::usage(format!(
            "`compare` reads reports; first `rollcheck run --argocd {named} --argocd OTHER`, \
             then `rollcheck compare rollcheck-out`"
        ))),
        _ => Ok(Report::open(path)?),
    }
}

fn choose<'a>(report: &'a Report, named: Option<&Version>, option: &str) -> Result<&'a Version, Error> {
    let release = |version: &Version| (version.major, version.minor, version.patch, version.pre.clone());
    let all = report.versions();
    // The user may name a custom build with or without its build metadata.
    let fits = |version: &&Version| {
        named.is_none_or(|named| {
            named == *version || !all.contains(named) && release(named) == release(version)
        })
    };
    if let [only] = all.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
        return Ok(only);
    }
    let listed: Vec<_> = all.iter().map(ToString::to_string).collect();
    let dir = report.dir.display();
    Err(Error::usage(format!("{dir} has results for [{}]; name one with {option}", listed.join(", "))))
}
