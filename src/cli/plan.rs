//! `rollcheck plan`, and the planning that `rehearse` begins with.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rollcheck_cluster::backend::Request;
use rollcheck_cluster::backend::manifest::Manifest;
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::Wanted;
use rollcheck_scenario::plan::{
    Cluster, Input, Intent, Parameters, Plan, Rewriter, Schemas, SetPlan, Standards, reads_addresses,
};
use rollcheck_scenario::rehearsal::Rendered;
use rollcheck_scenario::suite::Expectations;
use semver::Version;

use super::target::{VERSION, absolute, resolve};
use super::{print, signals};
use crate::catalog;
use crate::error::Error;
use crate::render::{Checkout, Renderer, files};
use crate::report::Status;

#[derive(Debug, clap::Args)]
pub struct Sources {
    /// Files and directories with ApplicationSets and AppProjects; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Cluster Secrets, or a list of names and labels
    #[arg(long, value_name = "FILE")]
    clusters: Vec<PathBuf>,

    /// A local directory that stands for a repository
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

    /// Print JSON
    #[arg(long)]
    json: bool,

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
    /// For each set that can be rehearsed, if asked for, the manifests of each application.
    pub manifests: Vec<Option<Vec<Rendered>>>,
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
    let plan =
        args.sources.plan(&requests, &catalog::expectations(args.expectations.as_deref())?, false)?.plan;
    if args.json {
        print(format!("{:#}", plan.to_json()));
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
        with_manifests: bool,
    ) -> Result<Planned, Error> {
        let (mut input, intent, parameters) = self.read()?;
        if input.sets.is_empty() && input.projects.is_empty() {
            return Err(Error::usage("there is no ApplicationSet or AppProject in this input"));
        }
        let (projects, at) = (Vec::new(), Timestamp::now());
        let mut plan = Plan { sets: Vec::new(), projects, findings: Vec::new(), renderer: None, at };
        let manifests = crate::runtime()?.block_on(async {
            let mut schemas = Schemas::new().map_err(catalog::Error::from)?;
            for request in requests {
                schemas.add(&request.argocd, Manifest::at_hand(request).await?.map(Manifest::into_crds));
            }
            plan.findings = schemas.prune(&mut input);
            plan.projects = std::mem::take(&mut input.projects);
            let Some(newest) =
                requests.iter().max_by_key(|own| &own.argocd).filter(|_| !input.sets.is_empty())
            else {
                return Ok(Vec::new());
            };
            let progress = Progress::to_stderr();
            let interrupt = signals::interrupt(&progress)?;
            let interrupted = || Error::keeper("interrupted");
            let renderer = interrupt
                .run_until_cancelled(Renderer::start(newest, &progress))
                .await
                .ok_or_else(interrupted)??;
            let rendered = interrupt
                .run_until_cancelled(self.render(&renderer, &input, &parameters, &mut plan, with_manifests))
                .await;
            renderer.stop().await;
            rendered.ok_or_else(interrupted)?
        })?;
        let versions: Vec<Version> = requests.iter().map(|request| request.argocd.clone()).collect();
        plan.examine(&Standards {
            versions: &versions,
            register: catalog::register()?,
            expectations,
            intent: &intent,
            has_clusters: !input.clusters.is_empty(),
        });
        Ok(Planned { plan, intent, crds: input.crds, manifests })
    }

    fn read(&self) -> Result<(Input, Intent, Parameters), catalog::Error> {
        let (mut input, mut intent) = (files::input(&self.files)?, Intent::default());
        for path in &self.clusters {
            let (origin, text) = files::read(path)?;
            input.clusters.extend(Cluster::read_all(&origin, &text)?);
        }
        let mut seen = std::collections::HashSet::new();
        input.clusters.retain(|cluster| seen.insert((cluster.name.clone(), cluster.server.clone())));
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
        Ok((input, intent, parameters.unwrap_or_default()))
    }

    async fn render(
        &self,
        renderer: &Renderer,
        input: &Input,
        parameters: &Parameters,
        plan: &mut Plan,
        with_manifests: bool,
    ) -> Result<Vec<Option<Vec<Rendered>>>, Error> {
        let repositories = renderer.copy(&self.checkout).await?;
        let keeps_addresses = input.sets.iter().any(reads_addresses);
        let rewriter =
            Rewriter { clusters: &input.clusters, repositories: &repositories, parameters, keeps_addresses };
        renderer.register(&rewriter).await?;
        plan.renderer = Some(renderer.version());
        let mut manifests = Vec::new();
        for (set, generated) in input.sets.iter().zip(renderer.generate(&input.sets, &rewriter).await?) {
            let applications = generated.map_err(|findings| plan.findings.extend(findings)).ok();
            let set = SetPlan::new(set.clone(), applications, &plan.projects, &input.clusters);
            let has_a_rollout = set.steps.iter().any(|step| !step.applications.is_empty());
            manifests.push(match with_manifests && has_a_rollout && set.is_playable() {
                true => Some(renderer.manifests(&Vec::from_iter(set.members()), &repositories).await?),
                false => None,
            });
            plan.sets.push(set);
        }
        Ok(manifests)
    }
}
