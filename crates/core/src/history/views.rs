//! The parts of each cluster object that bear on a rollout.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Health, Phase, ResultCode, SyncStatus};

/// The name and the URL that Argo CD gives its own cluster.
pub const IN_CLUSTER: [&str; 2] = ["in-cluster", "https://kubernetes.default.svc"];
/// The field manager under which the scenario writes.
pub const SCENARIO_MANAGER: &str = "rollcheck";

/// `group/Kind/namespace/name`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    pub fn new(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        Self(format!("{group}/{kind}/{namespace}/{name}"))
    }

    fn part(&self, index: usize) -> &str {
        self.0.splitn(4, '/').nth(index).unwrap_or_default()
    }

    pub fn group(&self) -> &str {
        self.part(0)
    }

    pub fn kind(&self) -> &str {
        self.part(1)
    }

    pub fn namespace(&self) -> &str {
        self.part(2)
    }

    pub fn name(&self) -> &str {
        self.part(3)
    }

    pub fn without_namespace(&self) -> Self {
        Self::new(self.group(), self.kind(), "", self.name())
    }

    /// Whether the name or namespace contains the run's id.
    pub fn bears(&self, id: &str) -> bool {
        self.namespace().contains(id) || self.name().contains(id)
    }

    pub fn is_argocd(&self, kind: &str) -> bool {
        self.group() == "argoproj.io" && self.kind() == kind
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.kind(), self.name())
    }
}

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
    pub sync_options: Vec<String>,
    pub deleting: bool,
    pub deletion_approved: bool,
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

    /// What its latest sync has reported for each resource.
    pub fn results(&self) -> &[SyncResultEntry] {
        self.state.as_ref().map_or(&[], |state| &state.results)
    }

    /// Gives the destination both its name and its URL, since a sync window may use either.
    /// Returns whether the cluster is among the `known` ones, or is Argo CD's own.
    pub fn name_cluster<'a>(&mut self, known: impl IntoIterator<Item = [&'a str; 2]>) -> bool {
        let is_destination =
            |names: &[&str; 2]| self.clusters.iter().any(|own| names.contains(&own.as_str()));
        let found = known.into_iter().chain([IN_CLUSTER]).find(is_destination);
        found.inspect(|names| self.clusters = names.map(str::to_owned).into()).is_some()
    }

    /// Whether `revision` was made from its present sources, for its present destination.
    pub fn is_specified_as(&self, revision: &Revision) -> bool {
        let is_destination =
            |own: &Destination| own.namespace == self.namespace && self.clusters.contains(&own.cluster);
        revision.spec == self.spec && revision.destination.as_ref().is_none_or(is_destination)
    }

    pub fn has_destination_of(&self, other: &Self) -> bool {
        self.namespace == other.namespace
            && (self.clusters == other.clusters
                || self.clusters.iter().any(|own| other.clusters.contains(own)))
    }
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
    /// Whether it moves on with each commit to the scenario's repository, whose URL is `repo`.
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
    pub fn read(object: &serde_json::Value, digest: String) -> Option<Self> {
        let metadata = &object["metadata"];
        Some(Self {
            kind: object["kind"].as_str()?.to_owned(),
            namespace: metadata["namespace"].as_str().unwrap_or_default().to_owned(),
            name: metadata["name"].as_str().or(metadata["generateName"].as_str())?.to_owned(),
            generated: metadata["name"].is_null(),
            digest,
            marks: Marks::read(|name| metadata["annotations"][name].as_str()),
        })
    }

    pub fn makes(&self, key: &Key) -> bool {
        let is_named =
            if self.generated { key.name().starts_with(&self.name) } else { key.name() == self.name };
        let is_placed = self.namespace.is_empty() || ["", &self.namespace].contains(&key.namespace());
        self.kind == key.kind() && is_named && is_placed
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    pub key: Key,
    pub sync: SyncStatus,
    pub health: Health,
    pub requires_pruning: bool,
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
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OperationState {
    pub phase: Phase,
    pub message: String,
    pub started_at: String,
    pub retry_due: bool,
    pub revision: Revision,
    pub results: Vec<SyncResultEntry>,
}

impl OperationState {
    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed | Phase::Error)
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
pub struct Expression {
    pub key: String,
    pub operator: String,
    pub values: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    pub name: String,
    pub windows: Vec<Window>,
}

/// A sync window, with Argo CD's own field names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Window {
    pub kind: String,
    pub schedule: String,
    pub duration: String,
    pub time_zone: String,
    pub applications: Vec<String>,
    pub namespaces: Vec<String>,
    pub clusters: Vec<String>,
    pub and_operator: bool,
    pub manual_sync: bool,
    pub sync_overrun: bool,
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
    /// Set for Deployments, Jobs and Pods.
    pub work: Option<Work>,
    /// The field manager that last wrote its content, where `managedFields` shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manager: Option<String>,
    /// A Job that Kubernetes deletes once it has finished.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub expires: bool,
}

/// What Argo CD's annotations ask for an object.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// Sync options and compare options.
    pub options: Vec<String>,
    pub hook: Option<String>,
    pub wave: i64,
}

impl Marks {
    /// `annotation` returns the value of the annotation with the given full name.
    pub fn read<'a>(annotation: impl Fn(&str) -> Option<&'a str>) -> Self {
        let lists = ["argocd.argoproj.io/sync-options", "argocd.argoproj.io/compare-options"];
        let options = lists.into_iter().filter_map(&annotation).flat_map(|list| list.split(','));
        Self {
            options: options.map(|option| option.trim().to_owned()).collect(),
            hook: annotation("argocd.argoproj.io/hook").or(annotation("helm.sh/hook")).map(str::to_owned),
            wave: annotation("argocd.argoproj.io/sync-wave").and_then(|wave| wave.parse().ok()).unwrap_or(0),
        }
    }

    /// Argo CD spells these PreDelete and PostDelete, and Helm in lower case.
    pub fn is_deletion_hook(&self) -> bool {
        self.hook.as_ref().is_some_and(|hook| hook.to_lowercase().contains("delete"))
    }

    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|own| own == option)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Pending,
    /// Pending, with a deadline so short that it is about to fail.
    Expiring,
    Ready,
    Failed,
}
