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
    /// Files and directories with ApplicationSets, parent Applications, AppProjects and settings; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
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
}

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exit codes:
  0  No finding is an error
  1  A finding is an error
  2  Bad input or usage
  3  The local cluster failed")]
pub struct Args {
    #[command(flatten)]
    sources: Sources,

    /// Also say what differs from this git revision, such as origin/main
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Print Markdown, for a comment on a pull request
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
    /// Also write each error and warning to standard error as an annotation of GitHub Actions
    #[arg(long, env = "ROLLCHECK_ANNOTATE", value_parser = clap::builder::BoolishValueParser::new())]
    pub annotate: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,

    /// The Argo CD release that you run, or would; repeat it for several
    #[arg(long, value_name = "VERSION", env = "ROLLCHECK_ARGOCD", value_delimiter = ',')]
    #[arg(default_values_t = [Wanted::Exact(Request::default().argocd)])]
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
    let requests: Vec<_> = resolve(&args.argocd)?.iter().map(request).collect();
    let expectations = catalog::expectations(args.expectations.as_deref())?;
    let plan = args.sources.plan(&requests, &expectations, args.since.clone())?;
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
        print(plan.to_text(wrapped));
    }
    Ok(if plan.has_errors() { Status::Differs } else { Status::AsExpected })
}

impl Sources {
    pub fn plan(
        &self,
        requests: &[Request],
        expectations: &Expectations,
        since: Option<String>,
    ) -> Result<Plan, Error> {
        let Self { files, clusters, checkout: checkouts, parameters, intent } = self.clone();
        let job =
            Job::read(&rollcheck_plan::Sources { files, clusters, checkouts, parameters, intent, since })?;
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
}
