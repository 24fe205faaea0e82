//! `rollcheck plan`, and the arguments that `rehearse` shares with it.

use std::path::PathBuf;

use rollcheck_cluster::backend::Request;
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::Wanted;
use rollcheck_plan::{Checkout, Finding, Job, Plan, Standards};
use rollcheck_scenario::suite::Expectations;
use semver::Version;

use super::target::{VERSION, absolute, resolve};
use super::{print, signals};
use crate::catalog;
use crate::error::Error;
use crate::report::{Status, wrapped};

#[derive(Debug, Clone, clap::Args)]
pub struct Sources {
    /// Files, charts and directories with ApplicationSets, Applications, AppProjects and settings; `-` is standard input
    /// [default: `files` in rollcheck.yaml, or `.`]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Cluster Secrets, or a list of names and labels
    #[arg(long, value_name = "FILE")]
    clusters: Vec<PathBuf>,

    /// A local directory that stands for a repository; a working tree stands for its remotes by itself
    #[arg(long, value_name = "URL=DIR")]
    checkout: Vec<Checkout>,

    /// What generators that ask an outside service would produce
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,

    /// What the rollout is meant to do, such as "dev before prod", or a file of such sentences
    #[arg(long, value_name = "SENTENCE|FILE")]
    intent: Vec<String>,

    /// Fetch remote charts, bases and repositories, with your own logins of helm and git
    #[arg(long)]
    fetch: bool,
}

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exit codes:
  0  No finding is an error
  1  A finding is an error
  2  Bad input or usage
  3  The local cluster failed or, with --strict, something was not checked")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,

    /// Say what differs from this git revision, such as origin/main, and show only the findings that are new
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// With --fetch and --since, a host that may be contacted though that revision does not name it
    #[arg(long, value_name = "HOST", requires = "fetch")]
    allow_host: Vec<String>,
    /// With --since, show each object's changed lines, without Secrets' values
    #[arg(long, env = "ROLLCHECK_DIFF", value_parser = clap::builder::BoolishValueParser::new())]
    diff: bool,
    /// Exit 3 if anything was not checked
    #[arg(long)]
    strict: bool,
    /// Show every set and every finding in full
    #[arg(long)]
    all: bool,
    /// Print Markdown, for a comment on a pull request
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    /// Also write each error and warning to standard error as an annotation of GitHub Actions
    #[arg(long, env = "ROLLCHECK_ANNOTATE", value_parser = clap::builder::BoolishValueParser::new())]
    pub annotate: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,

    /// The Argo CD release that you run, or would; repeat it for several [default: `argocd` in rollcheck.yaml, or that of `run`]
    #[arg(long, value_name = "VERSION", env = "ROLLCHECK_ARGOCD", value_delimiter = ',')]
    argocd: Vec<Wanted>,

    /// Render with your own build of Argo CD
    #[arg(long, value_name = "PATH", env = "ROLLCHECK_ARGOCD_BINARY")]
    argocd_binary: Option<PathBuf>,

    /// Argo CD's install.yaml, for its CRD schemas; {version} stands for each --argocd
    #[arg(long, value_name = "FILE|URL", env = "ROLLCHECK_INSTALL_MANIFEST")]
    install_manifest: Option<String>,

    /// Your own file of known violations, in place of the bundled one
    #[arg(long, value_name = "FILE", env = "ROLLCHECK_EXPECTATIONS")]
    expectations: Option<PathBuf>,
}

pub fn plan(args: &Args) -> Result<Status, Error> {
    let request = |version: &Version| Request {
        argocd: version.clone(),
        argocd_binary: args.argocd_binary.as_deref().map(absolute),
        install_manifest: args
            .install_manifest
            .as_ref()
            .map(|location| location.replace(VERSION, &version.to_string())),
        ..Request::default()
    };
    let (since, allowed_hosts) = (args.since.clone(), args.allow_host.clone());
    let job = Job::read(rollcheck_plan::Sources {
        since,
        allowed_hosts,
        diff: args.diff,
        ..args.sources.clone().into()
    })?;
    let default = [Wanted::Exact(Request::default().argocd)];
    let wanted =
        [&args.argocd, job.argocd()].into_iter().find(|wanted| !wanted.is_empty()).unwrap_or(&default);
    let requests: Vec<_> = resolve(wanted)?.iter().map(request).collect();
    let plan = run(job, &requests, &catalog::expectations(args.expectations.as_deref())?)?;
    if args.annotate {
        plan.findings
            .iter()
            .filter_map(Finding::to_annotation)
            .for_each(|line| Progress::to_stderr().say(&line));
    }
    if args.json {
        print(format!("{:#}", plan.to_json()));
    } else if args.markdown {
        print(plan.to_markdown());
    } else {
        print(plan.to_text(wrapped, args.all));
    }
    Ok(match (plan.has_errors(), args.strict && !plan.is_fully_checked()) {
        (true, _) => Status::Differs,
        (false, true) => Status::Undecided,
        (false, false) => Status::AsExpected,
    })
}

impl From<Sources> for rollcheck_plan::Sources {
    fn from(sources: Sources) -> Self {
        let Sources { files, clusters, checkout: checkouts, parameters, intent, fetch } = sources;
        Self { files, clusters, checkouts, parameters, intent, fetch, ..Self::default() }
    }
}

pub fn run(job: Job, requests: &[Request], expectations: &Expectations) -> Result<Plan, Error> {
    let standards = Standards {
        versions: &Vec::from_iter(requests.iter().map(|request| request.argocd.clone())),
        register: catalog::register()?,
        expectations,
        now: jiff::Timestamp::now(),
        quote: crate::withheld::quote,
    };
    crate::runtime()?.block_on(async {
        let interrupt = signals::interrupt(&Progress::to_stderr())?;
        Ok(job.plan(requests, &standards, &interrupt).await?)
    })
}
