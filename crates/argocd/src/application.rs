//! An Application.

use std::borrow::Cow;

use jiff::Timestamp;

use crate::lenient::objects;
use crate::source::one_or_many;
use crate::{
    Condition, Declared, Feature, Finalizer, Health, Hydrator, Metadata, Operation, OperationState, Release,
    RetryPolicy, Source, SyncStatus, glob, without_login,
};

objects! {
    Application {
        metadata: Metadata,
        spec: ApplicationSpec,
        /// A sync that has been asked for, and has not ended.
        operation: Option<Operation>,
        status: ApplicationStatus,
    }
    ApplicationSpec {
        project: String,
        destination: Destination,
        source: Option<Source>,
        sources: Vec<Source>,
        source_hydrator: Option<Hydrator>,
        sync_policy: SyncPolicy,
        ignore_differences: Vec<IgnoredFields>,
    }
    IgnoredFields { group: String, kind: String, json_pointers: Vec<String>, jq_path_expressions: Vec<String> }
    Destination { server: String, name: String, namespace: String }
    SyncPolicy { automated: Option<Automated>, sync_options: Vec<String>, retry: Option<RetryPolicy> }
    Automated { enabled: Option<bool>, prune: bool, self_heal: bool, allow_empty: bool }
    ApplicationStatus {
        sync: Comparison,
        health: HealthStatus,
        resources: Vec<ResourceStatus>,
        conditions: Vec<Condition>,
        operation_state: Option<OperationState>,
        reconciled_at: Option<Timestamp>,
        /// The syncs that have succeeded, oldest first.
        history: Vec<Deployed>,
        source_hydrator: HydratorStatus,
        controller_namespace: String,
    }
    HydratorStatus { current_operation: Hydration, last_successful_operation: Hydration }
    Hydration {
        phase: String,
        message: String,
        started_at: Option<Timestamp>,
        #[serde(rename = "drySHA")]
        dry_sha: String,
        #[serde(rename = "hydratedSHA")]
        hydrated_sha: String,
    }
    /// `status.sync`. `compared_to` has only the sources and the destination.
    Comparison { status: SyncStatus, compared_to: ApplicationSpec, revision: Option<String>, revisions: Vec<String> }
    Deployed {
        revision: Option<String>,
        revisions: Vec<String>,
        source: Option<Source>,
        sources: Vec<Source>,
        deploy_started_at: Option<Timestamp>,
        deployed_at: Option<Timestamp>,
    }
    HealthStatus { status: Health, message: String, last_transition_time: Option<Timestamp> }
    ResourceStatus {
        group: String,
        kind: String,
        namespace: String,
        name: String,
        status: SyncStatus,
        /// From 3.0 this is empty, unless Argo CD is told to persist it.
        health: HealthStatus,
        hook: bool,
        sync_wave: i64,
        requires_pruning: bool,
        requires_deletion_confirmation: bool,
    }
}

impl Application {
    /// The ApplicationSet that owns it.
    pub fn set(&self) -> Option<&str> {
        Some(&self.metadata.owner_references.iter().find(|owner| owner.kind == "ApplicationSet")?.name)
    }

    /// Whether a hydration has been asked for or begun, and has not ended.
    pub fn is_hydrating(&self) -> bool {
        self.spec.source_hydrator.is_some()
            && (self.metadata.annotation(crate::HYDRATE).is_some()
                || self.status.source_hydrator.current_operation.phase == "Hydrating")
    }

    /// When a person last confirmed its prunes and deletions. Pass it to [`crate::is_confirmed`].
    pub fn approved_at(&self) -> Option<Timestamp> {
        self.metadata.annotation("argocd.argoproj.io/deletion-approved")?.parse().ok()
    }

    /// Whether the application controller leaves it alone. The value is read as Go reads a boolean.
    pub fn skips_reconcile(&self) -> bool {
        let value = self.metadata.annotation("argocd.argoproj.io/skip-reconcile");
        matches!(value, Some("1" | "t" | "T" | "true" | "True" | "TRUE"))
    }

    /// Whether deleting it deletes its resources. [`crate::Options::on_deletion`] says which of them stay even so.
    pub fn cascades(&self) -> bool {
        Finalizer::Resources.is_among(&self.metadata.finalizers)
    }

    /// Whether the last sync that succeeded was of the commits that it is compared with.
    pub fn has_deployed(&self) -> bool {
        let compared = self.status.sync.commits();
        let last = self.status.history.last().map(Deployed::commits);
        !compared.is_empty() && last == Some(compared)
    }

    /// What `manifest-generate-paths` names, from the repository's root. A relative path starts at each source's path.
    pub fn generate_paths(&self) -> Vec<String> {
        let annotation = self.metadata.annotation("argocd.argoproj.io/manifest-generate-paths");
        let paths = annotation.unwrap_or_default().split(';').map(str::trim).filter(|path| !path.is_empty());
        let sources = self.spec.sources();
        let resolve = |path: &str, source: &Source| {
            let base = source.path().filter(|_| !path.starts_with('/')).unwrap_or_default();
            normalize_path(&format!("{base}/{path}"))
        };
        paths.flat_map(|path| sources.iter().map(move |source| resolve(path, source))).collect()
    }
}

impl ApplicationSpec {
    /// What Argo CD compares and syncs. With a hydrator, that is the branch to which it writes.
    pub fn sources(&self) -> Cow<'_, [Source]> {
        match &self.source_hydrator {
            Some(hydrator) => vec![hydrator.sync_source()].into(),
            None => one_or_many(&self.source, &self.sources).into(),
        }
    }

    /// What people commit to, and what a project must admit. With a hydrator, that is its dry source.
    pub fn written_sources(&self) -> &[Source] {
        match &self.source_hydrator {
            Some(hydrator) => std::slice::from_ref(&hydrator.dry_source),
            None => one_or_many(&self.source, &self.sources),
        }
    }

    /// The pointers and jq paths that `ignoreDifferences` has for an object's kind.
    pub fn ignored_fields_of<'a>(&'a self, object: &'a Declared) -> impl Iterator<Item = &'a String> {
        let (group, kind) = object.group_and_kind();
        let rules = self
            .ignore_differences
            .iter()
            .filter(|rule| glob::matches(&rule.group, group) && glob::matches(&rule.kind, kind));
        rules.flat_map(|rule| rule.json_pointers.iter().chain(&rule.jq_path_expressions))
    }

    pub fn has_multiple_sources(&self) -> bool {
        self.source_hydrator.is_none() && !self.sources.is_empty()
    }
}

impl Destination {
    /// The cluster's URL and name, whichever are given.
    pub fn clusters(&self) -> impl Iterator<Item = String> {
        [&self.server, &self.name].into_iter().filter(|given| !given.is_empty()).map(cluster_address)
    }

    /// Which of the cluster's `known` names Argo CD matches a window against.
    pub fn seen_by_windows(&self, known: &[String], release: Release) -> Vec<String> {
        let looks_up_url = self.server.is_empty() && !release.has(Feature::NoInferredServer);
        if looks_up_url { known.to_vec() } else { self.clusters().collect() }
    }
}

/// A cluster's name or URL, in the form in which two are compared.
pub fn cluster_address(written: impl AsRef<str>) -> String {
    without_login(written).trim_end_matches('/').to_owned()
}

impl SyncPolicy {
    /// `None` also where `automated.enabled` is false.
    pub fn auto_sync(&self) -> Option<&Automated> {
        self.automated.as_ref().filter(|automated| automated.enabled != Some(false))
    }
}

impl Deployed {
    /// One for each source.
    pub fn commits(&self) -> &[String] {
        one_or_many(&self.revision, &self.revisions)
    }

    pub fn sources(&self) -> &[Source] {
        one_or_many(&self.source, &self.sources)
    }
}

impl Comparison {
    /// One for each source.
    pub fn commits(&self) -> &[String] {
        one_or_many(&self.revision, &self.revisions)
    }
}

/// A path within a repository, with no `.`, `..` or empty part.
pub fn normalize_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
