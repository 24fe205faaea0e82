//! The parts of each cluster object that bear on a rollout.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rollcheck_argocd::window::Target;
use rollcheck_argocd::{Condition, ConditionType, Message, Options, Release, is_confirmed};
use serde::{Deserialize, Serialize};

use super::{Expression, Health, IN_CLUSTER, Key, Marks, Phase, ResultCode, Retry, SyncStatus, Window};

/// The field manager under which the scenario writes.
pub const SCENARIO_MANAGER: &str = "rollcheck";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Application {
    pub name: String,
    /// The resource version, which orders this event among writes of any kind.
    pub rv: u64,
    /// The ApplicationSet that owns it.
    pub set: Option<String>,
    pub labels: BTreeMap<String, String>,
    pub project: String,
    /// The destination cluster's name and URL, as far as they are known.
    pub clusters: Vec<String>,
    pub namespace: String,
    pub sources: Vec<Source>,
    /// A digest of the whole of `sources`, parameters included.
    pub spec: String,
    pub automated: bool,
    /// The rest of its automated sync policy. Format 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_sync: Option<AutoSync>,
    /// What `manifest-generate-paths` names, from the repository's root.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub generate_paths: Vec<String>,
    /// Its destination is the run's second cluster.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub remote: bool,
    /// It has the annotation that stops the application controller from processing it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skips_reconcile: bool,
    pub sync_options: Vec<String>,
    pub deleting: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted_at: Option<Timestamp>,
    pub deletion_approved: bool,
    /// Older histories say only whether there was an approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved_at: Option<Timestamp>,
    pub compared: Revision,
    pub sync: SyncStatus,
    pub health: Health,
    pub resources: Vec<Resource>,
    pub conditions: Vec<String>,
    pub operation: Option<Request>,
    pub state: Option<OperationState>,
}

impl Application {
    /// Whether Argo CD has been able to compare it with git.
    pub fn is_compared(&self) -> bool {
        matches!(self.sync, SyncStatus::Synced | SyncStatus::OutOfSync)
    }

    pub fn out_of_sync(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(|resource| resource.sync == SyncStatus::OutOfSync)
    }

    /// Whether its sync has failed, and is backing off before a retry.
    pub fn is_retry_due(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.retry_due)
    }

    /// What its latest sync has reported for each resource.
    pub fn results(&self) -> &[SyncResultEntry] {
        self.state.as_ref().map_or(&[], |state| &state.results)
    }

    /// The message of its first condition of this type.
    pub fn condition(&self, wanted: &ConditionType) -> Option<&str> {
        let mut conditions = self.conditions.iter().map(|stored| Condition::split(stored));
        conditions.find_map(|(kind, message)| (kind == *wanted).then_some(message))
    }

    /// Whether one of its conditions has this message.
    pub fn reports(&self, message: Message) -> bool {
        self.conditions.iter().any(|condition| message.is_in(condition))
    }

    /// The options of one of its resources, as the docs describe them.
    pub fn options<'a>(&'a self, resource: Option<&'a Marks>) -> Options<'a> {
        Options { resource, application: &self.sync_options, release: Release::DOCUMENTED }
    }

    pub fn target(&self) -> Target<'_> {
        Target { name: &self.name, namespace: &self.namespace, clusters: &self.clusters }
    }

    pub fn is_deletion_confirmed(&self) -> bool {
        self.has_approval_since(self.deleted_at)
    }

    /// Whether the prunes of its latest sync are confirmed.
    pub fn is_prune_confirmed(&self) -> bool {
        self.has_approval_since(self.state.as_ref().and_then(|state| state.started_at.parse().ok()))
    }

    fn has_approval_since(&self, began: Option<Timestamp>) -> bool {
        self.deletion_approved && (self.approved_at.is_none() || is_confirmed(self.approved_at, began))
    }

    /// Gives the destination both its name and its URL, since a sync window may use either.
    /// Returns whether the cluster is among the `known` ones, or is Argo CD's own.
    pub fn name_cluster<'a>(&mut self, known: impl IntoIterator<Item = [&'a str; 2]>) -> bool {
        let is_destination =
            |names: &[&str; 2]| self.clusters.iter().any(|cluster| names.contains(&cluster.as_str()));
        let found = known.into_iter().chain([IN_CLUSTER]).find(is_destination);
        found.inspect(|names| self.clusters = names.map(str::to_owned).into()).is_some()
    }

    /// Marks the keys of what it has on the second cluster, whose name and URL are `remote`.
    pub fn place_on(&mut self, remote: [&str; 2]) {
        self.remote = self.clusters == remote;
        // Its resources are those of the last comparison, which may have been for an earlier destination.
        let was_remote = self
            .compared
            .destination
            .as_ref()
            .is_some_and(|destination| remote.contains(&destination.cluster.as_str()));
        self.resources.iter_mut().for_each(|resource| resource.key = resource.key.on(was_remote));
        let results = self.state.iter_mut().flat_map(|state| &mut state.results);
        results.for_each(|result| result.key = result.key.on(self.remote));
    }

    /// Whether `revision` was made from its present sources, for its present destination.
    pub fn is_specified_as(&self, revision: &Revision) -> bool {
        let is_destination = |destination: &Destination| {
            destination.namespace == self.namespace && self.clusters.contains(&destination.cluster)
        };
        revision.spec == self.spec && revision.destination.as_ref().is_none_or(is_destination)
    }

    pub fn has_destination_of(&self, other: &Self) -> bool {
        self.namespace == other.namespace
            && (self.clusters == other.clusters
                || self.clusters.iter().any(|cluster| other.clusters.contains(cluster)))
    }
}

/// `syncPolicy.automated`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AutoSync {
    pub prune: bool,
    pub self_heal: bool,
    pub allow_empty: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Source {
    pub repo: String,
    /// Only in format 1: the files and directories that it names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    pub target_revision: String,
}

impl Source {
    /// Whether it follows the main branch of the repository whose URL is `repo`.
    pub fn follows(&self, repo: &str) -> bool {
        self.repo == repo && matches!(self.target_revision.as_str(), "" | "HEAD" | "main" | "refs/heads/main")
    }
}

/// What a comparison or a sync was made from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Revision {
    pub spec: String,
    /// One for each source.
    pub commits: Vec<String>,
    /// Argo CD reports a destination for a comparison, but not for a sync.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination: Option<Destination>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Destination {
    /// Its URL or its name.
    pub cluster: String,
    pub namespace: String,
}

/// What Argo CD's repo server renders for one version of an application's spec, with the branch at one commit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rendering {
    pub application: String,
    pub spec: String,
    /// The destination namespace.
    pub namespace: String,
    pub commit: String,
    /// Equal for two renderings exactly when their output is.
    pub digest: String,
    /// Whether the sources failed to render.
    pub failed: bool,
    pub objects: Vec<Manifest>,
}

/// One rendered object.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub kind: String,
    /// Empty unless the manifest gives one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    pub name: String,
    /// `name` is a `generateName`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub generated: bool,
    pub digest: String,
    pub marks: Marks,
}

impl Manifest {
    pub fn makes(&self, key: &Key) -> bool {
        let is_named =
            if self.generated { key.name().starts_with(&self.name) } else { key.name() == self.name };
        let is_placed = self.namespace.is_empty() || ["", &self.namespace].contains(&key.namespace());
        self.kind == key.kind() && is_named && is_placed
    }

    /// How many of `hooks`, this one included, have its `generateName` in the same place and phases.
    pub(crate) fn count_twins<'a>(&self, hooks: impl IntoIterator<Item = &'a Self>) -> usize {
        let is_twin = |other: &&Self| {
            self.generated
                && other.generated
                && (&other.kind, &other.namespace, &other.name) == (&self.kind, &self.namespace, &self.name)
                && other.marks.phases() == self.marks.phases()
        };
        hooks.into_iter().filter(is_twin).count()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    pub key: Key,
    pub sync: SyncStatus,
    pub health: Health,
    pub requires_pruning: bool,
    /// Argo CD says that it will not delete it without a confirmation.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub requires_confirmation: bool,
}

/// An Application's `operation`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub username: String,
    pub automated: bool,
    pub prune: bool,
    /// A dry run, or a sync of chosen resources.
    pub partial: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// It has the `apply` strategy, which runs no hooks.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skips_hooks: bool,
    /// It names a revision or brings manifests of its own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pinned: bool,
    /// It deletes and recreates what it cannot update.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub force: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OperationState {
    pub phase: Phase,
    pub message: String,
    pub started_at: String,
    pub retry_due: bool,
    /// Set while a retry is due. Format 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    pub revision: Revision,
    pub results: Vec<SyncResultEntry>,
}

impl OperationState {
    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed | Phase::Error)
    }

    /// Whether some of its resources failed, and each of those in a way that `is_harmless` accepts.
    pub fn has_failed_only(&self, is_harmless: impl Fn(&SyncResultEntry) -> bool) -> bool {
        let mut failures = self.results.iter().filter(|result| result.has_failed()).peekable();
        failures.peek().is_some() && failures.all(is_harmless)
    }
}

/// One entry of `syncResult`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SyncResultEntry {
    pub key: Key,
    pub status: ResultCode,
    pub phase: Phase,
    pub message: String,
}

impl SyncResultEntry {
    /// Whether the object was applied and then failed as it ran, which is how a failed hook shows.
    pub fn is_failed_hook(&self) -> bool {
        self.has_failed() && self.status != ResultCode::SyncFailed
    }

    pub fn has_failed(&self) -> bool {
        self.status == ResultCode::SyncFailed || matches!(self.phase, Phase::Failed | Phase::Error)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Set {
    pub name: String,
    pub strategy: Strategy,
    /// The parameters by which its generators' post selectors select.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub selector_keys: Vec<String>,
    /// One of its generators polls, so a timer wakes it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub polls: bool,
    /// It has a `rollingSync`, with no steps in it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_empty_steps: bool,
    /// What its `ErrorOccurred` condition says.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Strategy {
    /// Empty unless the type is RollingSync.
    pub steps: Vec<StepSpec>,
    pub reverse_deletion: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StepSpec {
    pub match_expressions: Vec<Expression>,
    pub max_update: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub name: String,
    pub windows: Vec<Window>,
    /// The global projects whose windows it inherits, in the order of Argo CD's setting.
    #[serde(rename = "globalProjects", skip_serializing_if = "Vec::is_empty")]
    pub global_projects: Vec<String>,
}

/// Any live object, Argo CD's own included.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Object {
    pub key: Key,
    pub rv: u64,
    /// Changes when someone writes the object's content, and when the object is recreated.
    pub digest: String,
    pub marks: Marks,
    pub deleting: bool,
    pub finalizers: Vec<String>,
    /// Set for workloads.
    pub work: Option<Work>,
    /// The field manager that last wrote its content, where `managedFields` shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manager: Option<String>,
    /// A Job that Kubernetes deletes once it has finished.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub expires: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Pending,
    /// Pending, with a deadline so short that it is about to fail.
    Expiring,
    /// Paused or suspended, so that it gets no further by itself.
    Suspended,
    Ready,
    Failed,
}
