//! What is kept of an Application in a dump.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use rollcheck_argocd::quote::Withheld;
use rollcheck_argocd::repository::{identity, without_secrets};
use rollcheck_argocd::{self as argocd, Finalizer, Hydration, IN_CLUSTER, Message, Operation};

use super::Id;
use crate::history::{self, Health, Key, Phase, ResultCode, SyncResultEntry};

/// Its messages are safe to print. A time that it lacks is the epoch.
#[derive(Debug)]
pub struct App {
    pub id: Id,
    pub view: history::Application,
    pub created: Timestamp,
    /// When Argo CD last compared it with git.
    pub compared: Timestamp,
    /// When its last sync began, and when that sync's latest attempt ended.
    pub began: Timestamp,
    pub ended: Timestamp,
    /// When it was last created, synced or deleted, or its health changed.
    pub last_activity: Timestamp,
    /// When the newest of its conditions came.
    pub complained: Timestamp,
    /// An earlier sync has already succeeded with what it is compared with.
    pub has_deployed: bool,
    /// The syncs that have succeeded, oldest first.
    pub deployments: Vec<Deployment>,
    pub awaits_refresh: bool,
    pub finalizers: Vec<String>,
    /// What its last sync was asked to do.
    pub last_request: Operation,
    pub was_retried: bool,
    pub live_hooks: Vec<Key>,
    /// The phase of each of its last sync's hooks, such as PreSync, by the hook's name.
    pub hooks: BTreeMap<String, String>,
    /// The Applications among its resources, with their waves.
    pub children: Vec<(i64, Key)>,
    /// The resources that it calls unhealthy, each with its reason. From 3.0 it names none, by default.
    pub unhealthy: Vec<(Key, String)>,
    /// The namespace of the controller that looks after it, or else nothing.
    pub controller_namespace: String,
    /// Its hydrator's work, if that has not succeeded.
    pub hydration: Option<Hydration>,
    /// The commit from which the hydrator made the one that it is compared with.
    dry_commit: Option<(Branch, String)>,
    /// What its spec follows, a hydrator's dry source included.
    pub branches: Vec<Branch>,
    /// The place of each of its last sync's results, by the key and by the key without its namespace.
    results: HashMap<Key, usize>,
}

/// What a source follows: a branch, a tag, or a range of a chart's versions.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch {
    pub repository: String,
    pub name: String,
}

impl Branch {
    /// A dump does not say which branch `HEAD` is, and it usually is one of these.
    pub fn likely(&self) -> Self {
        let name = if ["main", "master", "trunk"].contains(&&*self.name) { "HEAD" } else { &self.name };
        Self { name: name.to_owned(), ..self.clone() }
    }

    fn of(source: &argocd::Source) -> Self {
        let (url, target) = (identity(&without_secrets(source.repo_url())), source.target_revision());
        let name = if target.is_empty() { "HEAD" } else { target.trim_start_matches("refs/heads/") };
        // The charts of one repository have versions of their own.
        let repository = source.chart().map(|chart| format!("{url}/{chart}")).unwrap_or(url);
        Self { repository, name: name.to_owned() }
    }
}

/// One entry of `status.history`.
#[derive(Debug, Clone, PartialEq)]
pub struct Deployment {
    pub commits: Vec<(Branch, String)>,
    pub began: Timestamp,
    pub ended: Timestamp,
}

impl App {
    pub(super) fn new(app: argocd::Application, withheld: &mut Withheld) -> Self {
        let (mut view, has_deployed) = (history::Application::from(&app), app.has_deployed());
        // No answer shows what a resource that synced had to say, and there are many of those.
        let results = view.state.iter_mut().flat_map(|state| &mut state.results);
        for result in results.filter(|result| result.status == ResultCode::Synced) {
            if result.phase == Phase::Succeeded && !Message::Unchanged.is_in(&result.message) {
                result.message.clear();
            }
        }
        view.edit_messages(|message| withheld.brief(message));
        // A result names a namespace even for a kind that has none.
        let places = view.results().iter().enumerate();
        let results = places.flat_map(|(place, result)| {
            [(result.key.clone(), place), (result.key.without_namespace(), place)]
        });
        let results = results.collect();

        let is_hydrating = app.is_hydrating();
        let argocd::Application { metadata, spec, status, .. } = app;
        let state = status.operation_state.unwrap_or_default();
        let (created, deleted) = (metadata.creation_timestamp, metadata.deletion_timestamp);
        let times =
            [created, deleted, state.started_at, state.finished_at, status.health.last_transition_time];
        let key = |listed: &argocd::ResourceStatus| {
            Key::new(&listed.group, &listed.kind, &listed.namespace, &listed.name)
        };
        let children = status.resources.iter().map(|listed| (listed.sync_wave, key(listed)));
        let unhealthy = status.resources.iter().filter(|listed| {
            matches!(
                listed.health.status,
                Health::Progressing | Health::Degraded | Health::Suspended | Health::Unknown
            )
        });
        let complaints = status.conditions.iter().filter_map(|condition| condition.last_transition_time);
        let argocd::HydratorStatus { current_operation: current, last_successful_operation: last } =
            status.source_hydrator;
        let hydrator = spec.source_hydrator.as_ref();
        let is_unhydrated = is_hydrating || hydrator.is_some() && current.phase == "Failed";
        let dry_branch = hydrator.map(|hydrator| Branch::of(&hydrator.dry_source));
        let dry_of = |commits: &[String]| {
            Some((dry_branch.clone()?, last.dry_sha.clone())).filter(|_| commits == [&*last.hydrated_sha])
        };
        let deployment = |deployed: &argocd::Deployed| {
            let commits = deployed.sources().iter().map(Branch::of).zip(deployed.commits().to_vec());
            Deployment {
                commits: commits.chain(dry_of(deployed.commits())).collect(),
                began: deployed.deploy_started_at.or(deployed.deployed_at).unwrap_or_default(),
                ended: deployed.deployed_at.unwrap_or_default(),
            }
        };
        let sources = spec.sources();
        let hooks = state.sync_result.resources.into_iter();
        Self {
            id: Id::of(&metadata),
            branches: sources.iter().map(Branch::of).chain(dry_branch.clone()).collect(),
            view,
            created: created.unwrap_or_default(),
            compared: status.reconciled_at.unwrap_or_default(),
            began: state.started_at.unwrap_or_default(),
            ended: state.finished_at.unwrap_or_default(),
            last_activity: times.into_iter().flatten().max().unwrap_or_default(),
            complained: complaints.max().unwrap_or_default(),
            has_deployed,
            deployments: status.history.iter().map(deployment).collect(),
            awaits_refresh: metadata.awaits_refresh(),
            finalizers: metadata.finalizers,
            last_request: state.operation,
            was_retried: state.retry_count > 0,
            live_hooks: status.resources.iter().filter(|listed| listed.hook).map(key).collect(),
            hooks: hooks.filter_map(|result| Some((result.name, result.hook_type?))).collect(),
            children: children.filter(|(_, key)| key.is_argocd("Application")).collect(),
            unhealthy: unhealthy
                .map(|listed| (key(listed), withheld.brief(&listed.health.message)))
                .collect(),
            controller_namespace: status.controller_namespace,
            hydration: is_unhydrated
                .then(|| Hydration { message: withheld.brief(&current.message), ..current }),
            dry_commit: dry_of(status.sync.commits()),
            results,
        }
    }

    /// What it is compared with, for each source. A chart has its version in place of a commit. With a hydrator,
    /// the commit that people know comes last.
    pub fn commits(&self) -> impl Iterator<Item = (&Branch, &str)> {
        let own = self.branches.iter().take(self.view.sources.len()).zip(&self.view.compared.commits);
        let dry = self.dry_commit.iter().map(|(branch, commit)| (branch, commit));
        own.chain(dry).map(|(branch, commit)| (branch, commit.as_str()))
    }

    /// The ApplicationSets among its resources.
    pub fn sets(&self) -> impl Iterator<Item = &Key> {
        self.view.resources.iter().map(|resource| &resource.key).filter(|key| key.is_argocd("ApplicationSet"))
    }

    /// What its last sync said of one of its resources.
    pub fn result_of(&self, key: &Key) -> Option<&SyncResultEntry> {
        self.view.results().get(*self.results.get(key)?)
    }

    /// Whether its last sync was limited to some resources.
    pub fn was_selective(&self) -> bool {
        !self.last_request.sync.resources.is_empty()
    }

    /// Whether a result of its last sync is a hook's.
    pub fn is_hook(&self, key: &Key) -> bool {
        self.hooks.contains_key(key.name())
    }

    pub fn has_deletion_hook(&self) -> bool {
        Finalizer::DeletionHook.is_among(&self.finalizers)
    }

    /// Whether it deploys to the cluster that it is on.
    pub fn is_in_cluster(&self) -> bool {
        let is_own = |cluster: &String| IN_CLUSTER.contains(&cluster.trim_end_matches(":443"));
        self.view.clusters.iter().any(is_own)
    }
}
