//! The pipeline: read the files, check their fields, render them, and examine the result.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rollcheck_cluster::backend::{Request, manifest};
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::worktree::Worktree;
use tokio_util::sync::CancellationToken;

use crate::input::files;
use crate::render::{Checkout, Expansion, Live, Renderer, with_remotes};
use crate::{Cluster, Error, Finding, Input, Intent, Parameters, Plan, Schemas, Standards};

/// Where the user's input lies.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<PathBuf>,
    pub clusters: Vec<PathBuf>,
    pub checkouts: Vec<Checkout>,
    pub parameters: Option<PathBuf>,
    /// Sentences, or files of them.
    pub intent: Vec<String>,
    /// A git revision to compare with.
    pub since: Option<String>,
}

/// The input, read and ready to be planned.
pub struct Job {
    head: Revision,
    /// The revision to compare with, and the directory that holds its files.
    base: Option<(Revision, tempfile::TempDir)>,
    intent: Intent,
    parameters: Parameters,
}

/// One state of the user's files.
pub(crate) struct Revision {
    pub input: Input,
    pub checkouts: Vec<Checkout>,
    pub findings: Vec<Finding>,
}

impl Job {
    pub fn read(sources: &Sources) -> Result<Self, Error> {
        let checkouts = with_remotes(&sources.checkouts, &sources.files);
        let head = Revision::read(&sources.files, &sources.clusters, checkouts)?;
        let mut intent = Intent::default();
        for (number, given) in (1..).zip(&sources.intent) {
            if given.contains(' ') && !Path::new(given).exists() {
                intent.read(given, "--intent", number)?;
            } else {
                let (origin, text) = files::read(Path::new(given))?;
                intent.read_file(&origin, &text)?;
            }
        }
        let parameters = sources.parameters.as_deref().map(files::read).transpose()?;
        let parameters = parameters.map(|(origin, text)| Parameters::parse(&origin, &text)).transpose()?;
        let base = sources.since.as_deref().map(|revision| head.earlier(sources, revision)).transpose()?;
        Ok(Self { head, base, intent, parameters: parameters.unwrap_or_default() })
    }

    /// Renders with the newest of `requests`, on a local cluster that is started only if there is something to render.
    pub async fn plan(
        self,
        requests: &[Request],
        standards: &Standards<'_>,
        interrupt: &CancellationToken,
    ) -> Result<Plan, Error> {
        let has_work = self.head.has_work() || self.base.as_ref().is_some_and(|(base, _)| base.has_work());
        let prepare = async {
            let mut schemas = Schemas::new()?;
            for request in requests {
                let install = manifest::Manifest::at_hand(request).await?;
                schemas.add(&request.argocd, install.map(manifest::Manifest::into_crds));
            }
            let Some(newest) = requests.iter().max_by_key(|request| &request.argocd).filter(|_| has_work)
            else {
                return Ok::<_, Error>((schemas, None));
            };
            let request =
                Request { new_globbing: self.head.input.settings.has_new_globbing, ..newest.clone() };
            Ok((schemas, Some(Live::start(&request, &Progress::to_stderr()).await?)))
        };
        let (schemas, live) = interrupt.run_until_cancelled(prepare).await.ok_or(Error::Interrupted)??;
        let plan = interrupt.run_until_cancelled(self.plan_with(live.as_ref(), &schemas, standards)).await;
        if let Some(live) = live {
            live.stop().await;
        }
        plan.ok_or(Error::Interrupted)?
    }

    pub(crate) async fn plan_with(
        self,
        renderer: Option<&impl Renderer>,
        schemas: &Schemas,
        standards: &Standards<'_>,
    ) -> Result<Plan, Error> {
        let Self { mut head, mut base, intent, parameters } = self;
        let sets_of = async |side, revision: &mut Revision| {
            revision.findings.extend(schemas.prune(&mut revision.input));
            let Some(renderer) = renderer else { return Ok(Vec::new()) };
            Expansion { renderer, parameters: &parameters, quote: standards.quote }.run(side, revision).await
        };
        let sets = sets_of("head", &mut head).await?;
        let base_sets = match &mut base {
            Some((base, _)) => Some(sets_of("base", base).await?),
            None => None,
        };
        let (input, findings, renderer) = (head.input, head.findings, renderer.map(Renderer::version));
        let mut plan = Plan { sets, input, intent, findings, renderer, at: standards.now, changes: None };
        let had_sets = base_sets.as_ref().is_some_and(|sets| !sets.is_empty());
        if plan.sets.is_empty() && !had_sets && plan.input.projects.is_empty() && !plan.has_errors() {
            let lines = plan.findings.iter().map(|note| format!("\n{}: {}", note.place.file, note.message));
            return Err(Error::NothingToPlan(lines.collect()));
        }
        plan.examine(base_sets.as_deref(), standards);
        Ok(plan)
    }
}

impl Revision {
    fn read(paths: &[PathBuf], clusters: &[PathBuf], checkouts: Vec<Checkout>) -> Result<Self, Error> {
        let (mut input, findings) = files::input(paths)?;
        for path in clusters {
            let (origin, text) = files::read(path)?;
            input.clusters.extend(Cluster::read_all(&origin, &text)?);
        }
        let mut seen = HashSet::new();
        input.clusters.retain(|cluster| seen.insert((cluster.name.clone(), cluster.server.clone())));
        Ok(Self { input, checkouts, findings })
    }

    fn has_work(&self) -> bool {
        !self.input.sets.is_empty() || !self.input.applications.is_empty() && !self.checkouts.is_empty()
    }

    /// The same files at an earlier revision of their working tree. Files outside that tree are taken as they are now.
    fn earlier(&self, sources: &Sources, revision: &str) -> Result<(Self, tempfile::TempDir), Error> {
        let has_stdin = sources.files.iter().any(|path| path == "-");
        let tree = sources.files.iter().find_map(|path| Worktree::around(path)).filter(|_| !has_stdin);
        let tree = tree.ok_or(Error::NoWorktree)?;
        let scratch = tempfile::tempdir().map_err(|cause| Error::Unwritable(std::env::temp_dir(), cause))?;
        let old =
            tree.export(revision, scratch.path()).ok_or_else(|| Error::NoRevision(revision.to_owned()))?;
        // `None` for a path that did not exist then.
        let then = |path: &PathBuf| {
            let absolute = path.canonicalize().unwrap_or_default();
            let moved =
                absolute.strip_prefix(&tree.top).map_or_else(|_| path.clone(), |inner| old.join(inner));
            moved.exists().then_some(moved)
        };
        let files = Vec::from_iter(sources.files.iter().filter_map(then));
        // A list of clusters that git does not hold is no part of the change.
        let clusters = Vec::from_iter(sources.clusters.iter().map(|path| then(path).unwrap_or(path.clone())));
        let moved =
            |checkout: &Checkout| Some(Checkout { url: checkout.url.clone(), dir: then(&checkout.dir)? });
        Ok((Self::read(&files, &clusters, self.checkouts.iter().filter_map(moved).collect())?, scratch))
    }
}
