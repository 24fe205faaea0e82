//! The pipeline: read the files, render them, try what they would write, and examine the result.

use std::path::{Path, PathBuf};

use rollcheck_cluster::backend::{Request, manifest};
use rollcheck_cluster::progress::Progress;
use rollcheck_cluster::tools::Wanted;
use rollcheck_cluster::worktree::Worktree;
use tokio_util::sync::CancellationToken;

use crate::base::Base;
use crate::changes::{render_all, render_what_differs};
use crate::fetch::Fetcher;
use crate::input::{Config, files};
use crate::render::{BASE, Expanded, HEAD, Live, Renderer, Workshop};
use crate::repository::{self, Checkout, Earlier, Snapshot};
use crate::revision::{Paths, Revision};
use crate::{Error, Intent, Plan, Schemas, Standards};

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
    pub fetch: bool,
    /// Those that may be fetched from, though the base revision does not name them.
    pub allowed_hosts: Vec<String>,
    /// Whether each change gets its objects' changed lines.
    pub diff: bool,
}

/// The input, read and ready to be planned.
pub struct Job {
    sources: Sources,
    config: Config,
    head: (Revision, Vec<Snapshot>),
    base: Option<(Revision, Base)>,
    intent: Intent,
}

impl Job {
    /// What `sources` leaves out is taken from `rollcheck.yaml`.
    pub fn read(sources: Sources) -> Result<Self, Error> {
        let mut config = Config::find(&sources.files, Path::new("."))?;
        let paths = Paths {
            files: match &sources.files {
                given if config.replaces(given) => config.files.clone(),
                given if given.is_empty() => vec![".".into()],
                given => given.clone(),
            },
            clusters: if sources.clusters.is_empty() { &config.clusters } else { &sources.clusters }.clone(),
            parameters: sources.parameters.clone().or(config.parameters.clone()),
        };
        let mut intent =
            if sources.intent.is_empty() { std::mem::take(&mut config.intent) } else { Intent::default() };
        for (number, given) in (1..).zip(&sources.intent) {
            if given.contains(' ') && !Path::new(given).exists() {
                intent.read(given, "--intent", number)?;
            } else {
                let (origin, text) = files::read(Path::new(given))?;
                intent.read_file(&origin, &text)?;
            }
        }
        let mut snapshots = repository::snapshots(&sources.checkouts, &paths.files)?;
        let earlier = sources.since.as_ref().map(|revision| {
            let has_stdin = paths.files.iter().any(|path| path == "-");
            let tree = paths.files.iter().find_map(|path| Worktree::around(path)).filter(|_| !has_stdin);
            Earlier::export(&tree.ok_or(Error::NoWorktree)?, revision)
        });
        let earlier = earlier.transpose()?;
        let mut twins = Vec::from_iter(
            earlier
                .iter()
                .flat_map(|earlier| Vec::from_iter(snapshots.iter_mut().map(|now| earlier.twin(now)))),
        );
        // What was packed by hand lets a chart render offline. It may be stale, so a fetch goes without it.
        for listing in snapshots
            .iter_mut()
            .chain(&mut twins)
            .map(|snapshot| &mut snapshot.listing)
            .filter(|_| !sources.fetch)
        {
            listing.files.append(&mut listing.built);
        }
        let head = Revision::read(&paths, &snapshots, false)?;
        let base = earlier.map(|earlier| Base::new(earlier, twins, &sources));
        let base =
            base.map(|base| base.read(&sources, &paths).map(|revision| (revision, base))).transpose()?;
        Ok(Self { sources, config, head: (head, snapshots), base, intent })
    }

    /// The versions of Argo CD that `rollcheck.yaml` names.
    pub fn argocd(&self) -> &[Wanted] {
        &self.config.argocd
    }

    /// Renders with the newest of `requests`, on a local cluster that is started only if there is something to render.
    pub async fn plan(
        self,
        requests: &[Request],
        standards: &Standards<'_>,
        interrupt: &CancellationToken,
    ) -> Result<Plan, Error> {
        let has_work = self.head.0.has_work() || self.base.as_ref().is_some_and(|(base, ..)| base.has_work());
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
                Request { new_globbing: self.head.0.input.settings.has_new_globbing, ..newest.clone() };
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
        let Self { sources, config, head: (mut head, snapshots), base, intent } = self;
        let (mut base, earlier) = base.unzip();
        let twins = earlier.as_ref().map_or(&[][..], |earlier| &earlier.snapshots);
        let to_plan = |revision, expanded| Plan::new(revision, expanded, intent.clone(), standards.now);
        let (mut plan, mut before) = if let Some(renderer) = renderer {
            let hosts = base.as_ref().map(|_| &sources.allowed_hosts[..]);
            let fetcher =
                if sources.fetch { Some(Fetcher::new(hosts, standards.quote).await?) } else { None };
            let workshop = Workshop::new(renderer, fetcher, standards.quote);
            let mut old = None;
            if let Some(mut base) = base {
                let tree = workshop.tree(BASE, twins, &base.input).await?;
                let expanded = Box::pin(tree.expand(&mut base, schemas, true)).await?;
                old = Some((to_plan(base, expanded), tree));
            }
            let mut tree = workshop.tree(HEAD, &snapshots, &head.input).await?;
            let expanded = Box::pin(tree.expand(&mut head, schemas, old.is_some())).await?;
            if !expanded.rivals.is_empty() {
                return Err(Error::Ambiguous(expanded.rivals));
            }
            let mut plan = Plan { renderer: Some(renderer.version()), ..to_plan(head, expanded) };
            match &mut old {
                Some((before, old)) => {
                    Box::pin(render_what_differs([before, &mut plan], [old, &mut tree])).await?
                }
                None => Box::pin(render_all(&mut plan, &mut tree)).await?,
            }
            let before = old.map(|(before, _)| before);
            Box::pin(plan.dry_run(before.as_ref(), &tree, standards.oldest())).await?;
            (plan, before)
        } else {
            for revision in base.iter_mut().chain([&mut head]) {
                revision.findings.extend(schemas.prune(&mut revision.input));
            }
            (to_plan(head, Expanded::default()), base.map(|base| to_plan(base, Expanded::default())))
        };
        let is_empty = |plan: &Plan| plan.sets.is_empty() && plan.input.projects.is_empty();
        if is_empty(&plan) && before.as_ref().is_none_or(is_empty) && !plan.has_errors() {
            plan.note_unrendered();
            let notes = [plan.notes_of_unchecked(), plan.findings].concat();
            return Err(Error::NothingToPlan(
                notes.iter().map(|note| format!("\n{}: {}", note.place.file, note.message)).collect(),
            ));
        }
        plan.examine(standards, &snapshots);
        match (&mut before, &earlier) {
            (Some(before), Some(base)) => {
                before.examine(standards, twins);
                plan.keep_what_is_new(before);
                plan.compare_with(before, standards.oldest(), sources.diff);
                plan.note_unseen(before, [twins, &snapshots]);
                plan.unchecked.extend(base.gaps(&config, &plan));
                let places = plan.findings.iter_mut().map(|finding| &mut finding.place);
                places
                    .chain(plan.unchecked.iter_mut().map(|unchecked| &mut unchecked.place))
                    .for_each(|place| base.earlier.restore(&mut place.file));
            }
            _ => plan.note_unrendered(),
        }
        plan.conclude(&config);
        Ok(plan)
    }
}
