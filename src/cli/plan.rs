//! `rollcheck plan`, and the planning that `rehearse` begins with.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rollcheck_cluster::backend::Request;
use rollcheck_cluster::backend::manifest::Manifest;
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::Wanted;
use rollcheck_cluster::worktree::Worktree;
use rollcheck_scenario::plan::{Cluster, Finding, Input, Intent, Parameters, Plan, Schemas, Standards};
use rollcheck_scenario::suite::Expectations;
use semver::Version;

use super::target::{VERSION, absolute, resolve};
use super::{print, signals};
use crate::catalog;
use crate::error::Error;
use crate::render::{Checkout, Renderer, files, with_remotes};
use crate::report::Status;

#[derive(Debug, clap::Args)]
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

pub struct Planned {
    pub plan: Plan,
    pub intent: Intent,
    pub crds: Vec<String>,
}

pub fn plan(args: &Args) -> Result<Status, Error> {
    let request = |version: &Version| Request {
        argocd: version.clone(),
        argocd_binary: args.argocd_binary.as_deref().map(absolute),
        install_manifest: args
            .install_manifest
            .as_ref()
            .map(|own| own.replace(VERSION, &version.to_string())),
        ..Request::default()
    };
    let requests: Vec<_> = resolve(&args.argocd)?.iter().map(request).collect();
    let plan = args
        .sources
        .plan(&requests, &catalog::expectations(args.expectations.as_deref())?, args.since.as_deref())?
        .plan;
    if args.annotate {
        plan.findings
            .iter()
            .filter_map(crate::report::annotation)
            .for_each(|line| Progress::to_stderr().say(&line));
    }
    if args.json {
        print(format!("{:#}", plan.to_json()));
    } else if args.markdown {
        print(crate::report::plan_markdown(&plan));
    } else {
        print(crate::report::PlanText(&plan));
    }
    Ok(if plan.has_errors() { Status::Differs } else { Status::AsExpected })
}

impl Sources {
    pub fn plan(
        &self,
        requests: &[Request],
        expectations: &Expectations,
        since: Option<&str>,
    ) -> Result<Planned, Error> {
        let (mut input, mut findings) = Self::input(&self.files, &self.clusters)?;
        let (intent, parameters) = self.read_options()?;
        let checkouts = with_remotes(&self.checkout, &self.files);
        let scratch = tempfile::tempdir().map_err(Error::system)?;
        let mut base =
            since.map(|revision| self.earlier(revision, &checkouts, scratch.path())).transpose()?;
        let has_work =
            |input: &Input| !input.sets.is_empty() || !input.applications.is_empty() && !checkouts.is_empty();
        let needs_a_cluster = has_work(&input) || base.as_ref().is_some_and(|(own, _)| has_work(own));
        let (mut renderer_version, mut sets, mut base_sets) = (None, Vec::new(), Vec::new());
        crate::runtime()?.block_on(async {
            let mut schemas = Schemas::new().map_err(catalog::Error::from)?;
            for request in requests {
                schemas.add(&request.argocd, Manifest::at_hand(request).await?.map(Manifest::into_crds));
            }
            findings.extend(schemas.prune(&mut input));
            let Some(newest) = requests.iter().max_by_key(|own| &own.argocd).filter(|_| needs_a_cluster)
            else {
                return Ok(());
            };
            let progress = Progress::to_stderr();
            let interrupt = signals::interrupt(&progress)?;
            let interrupted = || Error::keeper("interrupted");
            let request = Request { new_globbing: input.settings.has_new_globbing, ..newest.clone() };
            let renderer = interrupt
                .run_until_cancelled(Renderer::start(&request, &progress))
                .await
                .ok_or_else(interrupted)??;
            renderer_version = Some(renderer.version());
            let rendered = interrupt
                .run_until_cancelled(async {
                    let lacks;
                    (sets, lacks) = renderer.expand("head", &mut input, &checkouts, &parameters).await?;
                    findings.extend(lacks);
                    if let Some((input, checkouts)) = &mut base {
                        schemas.prune(input);
                        base_sets = renderer.expand("base", input, checkouts, &parameters).await?.0;
                    }
                    Ok::<_, Error>(())
                })
                .await;
            renderer.stop().await;
            rendered.ok_or_else(interrupted)?
        })?;
        if sets.is_empty()
            && base_sets.is_empty()
            && input.projects.is_empty()
            && findings.iter().all(|own| own.severity != rollcheck_scenario::plan::Severity::Error)
        {
            let passed = String::from_iter(
                findings.iter().map(|own| format!("\n{}: {}", own.place.file, own.message)),
            );
            return Err(Error::usage(format!(
                "there is no ApplicationSet or AppProject in this input, and no parent Application whose repository has a checkout{passed}"
            )));
        }
        let Input { projects, settings, clusters, crds, .. } = input;
        let mut plan = Plan {
            sets,
            projects,
            findings,
            renderer: renderer_version,
            at: Timestamp::now(),
            changes: None,
            settings,
        };
        if since.is_some() {
            plan.compare_with(&base_sets);
        }
        let versions: Vec<Version> = requests.iter().map(|request| request.argocd.clone()).collect();
        plan.examine(&Standards {
            versions: &versions,
            register: catalog::register()?,
            expectations,
            intent: &intent,
            has_clusters: !clusters.is_empty(),
        });
        Ok(Planned { plan, intent, crds })
    }

    fn input(paths: &[PathBuf], clusters: &[PathBuf]) -> Result<(Input, Vec<Finding>), catalog::Error> {
        let (mut input, notes) = files::input(paths)?;
        for path in clusters {
            let (origin, text) = files::read(path)?;
            input.clusters.extend(Cluster::read_all(&origin, &text)?);
        }
        let mut seen = std::collections::HashSet::new();
        input.clusters.retain(|cluster| seen.insert((cluster.name.clone(), cluster.server.clone())));
        input.settings.inherit(&mut input.projects);
        Ok((input, notes))
    }

    /// The input and the checkouts as they were at a revision of the working tree. Whatever lies outside that is as it is now.
    fn earlier(
        &self,
        revision: &str,
        checkouts: &[Checkout],
        scratch: &Path,
    ) -> Result<(Input, Vec<Checkout>), Error> {
        let tree = self
            .files
            .iter()
            .find_map(|path| Worktree::around(path))
            .filter(|_| self.files.iter().all(|path| path != "-"));
        let tree = tree.ok_or_else(|| Error::usage("--since needs files in a git working tree"))?;
        let old = tree.export(revision, scratch).ok_or_else(|| {
            Error::usage(format!(
                "the repository has no revision {revision:?}; in CI, fetch it too, as with `fetch-depth: 0`"
            ))
        })?;
        let then = |path: &PathBuf| {
            path.canonicalize()
                .ok()
                .and_then(|own| Some(old.join(own.strip_prefix(&tree.top).ok()?)))
                .unwrap_or_else(|| path.clone())
        };
        // A list of clusters that git does not hold is no part of the change.
        let clusters = Vec::from_iter(
            self.clusters
                .iter()
                .map(|path| Some(then(path)).filter(|own| own.exists()).unwrap_or_else(|| path.clone())),
        );
        let (input, _) = Self::input(
            &Vec::from_iter(self.files.iter().map(then).filter(|path| path.exists())),
            &clusters,
        )?;
        let checkouts = checkouts.iter().map(|own| Checkout { dir: then(&own.dir), ..own.clone() });
        Ok((input, checkouts.filter(|own| own.dir.exists()).collect()))
    }

    fn read_options(&self) -> Result<(Intent, Parameters), catalog::Error> {
        let mut intent = Intent::default();
        for (number, given) in (1..).zip(&self.intent) {
            if given.contains(' ') && !Path::new(given).exists() {
                intent.read(given, "--intent", number)?;
            } else {
                let (origin, text) = files::read(Path::new(given))?;
                intent.read_file(&origin, &text)?;
            }
        }
        let parameters = self.parameters.as_deref().map(files::read).transpose()?;
        let parameters = parameters.map(|(origin, text)| Parameters::parse(&origin, &text)).transpose()?;
        Ok((intent, parameters.unwrap_or_default()))
    }
}
