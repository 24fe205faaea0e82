//! Reduces the cluster's objects to the views that a history keeps.

use rollcheck_argocd::{self as argocd, AnyObject, GlobalProject, Metadata, text, without_login};
use serde_json::Value;

use super::{
    Application, AutoSync, Destination, Key, Manifest, Object, OperationState, Project, Request, Resource,
    Revision, Set, Source, StepSpec, Strategy, SyncResultEntry, work,
};

impl From<&argocd::Application> for Application {
    fn from(app: &argocd::Application) -> Self {
        let argocd::Application { metadata, spec, operation, status } = app;
        let (sources, compared) = (spec.sources(), &status.sync.compared_to);
        let auto_sync = spec.sync_policy.auto_sync().map(|policy| AutoSync {
            prune: policy.prune,
            self_heal: policy.self_heal,
            allow_empty: policy.allow_empty,
        });
        let namespace = compared.destination.namespace.clone();
        let destination =
            compared.destination.clusters().next().map(|cluster| Destination { cluster, namespace });
        Self {
            name: metadata.name.clone(),
            rv: metadata.rv(),
            set: app.set().map(str::to_owned),
            labels: metadata.labels.clone(),
            project: spec.project.clone(),
            clusters: spec.destination.clusters().collect(),
            namespace: spec.destination.namespace.clone(),
            sources: sources.iter().map(source).collect(),
            spec: digest(&sources),
            automated: auto_sync.is_some(),
            auto_sync,
            generate_paths: app.generate_paths(),
            remote: false,
            skips_reconcile: app.skips_reconcile(),
            sync_options: spec.sync_policy.sync_options.clone(),
            deleting: metadata.is_deleting(),
            deleted_at: metadata.deletion_timestamp,
            deletion_approved: app.approved_at().is_some(),
            approved_at: app.approved_at(),
            compared: Revision {
                spec: digest(&compared.sources()),
                commits: status.sync.commits().to_vec(),
                destination,
            },
            sync: status.sync.status.clone(),
            health: status.health.status.clone(),
            resources: status.resources.iter().filter(|listed| !listed.hook).map(resource).collect(),
            conditions: status.conditions.iter().map(ToString::to_string).collect(),
            operation: operation.as_ref().map(request),
            state: status.operation_state.as_ref().map(state),
        }
    }
}

fn digest(sources: &[argocd::Source]) -> String {
    argocd::digest(sources.iter().map(|source| &source.0))
}

fn source(source: &argocd::Source) -> Source {
    let target_revision = source.target_revision().to_owned();
    Source { repo: without_login(source.repo_url()), target_revision, paths: Vec::new() }
}

fn resource(listed: &argocd::ResourceStatus) -> Resource {
    Resource {
        key: Key::new(&listed.group, &listed.kind, &listed.namespace, &listed.name),
        sync: listed.status.clone(),
        health: listed.health.status.clone(),
        requires_pruning: listed.requires_pruning,
        requires_confirmation: listed.requires_deletion_confirmation,
    }
}

fn request(argocd::Operation { initiated_by, sync, .. }: &argocd::Operation) -> Request {
    Request {
        username: initiated_by.username.clone(),
        automated: initiated_by.automated,
        prune: sync.prune,
        partial: sync.dry_run || !sync.resources.is_empty(),
        options: sync.sync_options.clone(),
        skips_hooks: sync.sync_strategy.apply.is_some(),
        pinned: sync.is_pinned(),
        force: sync.sync_strategy.is_forced(),
    }
}

fn state(state: &argocd::OperationState) -> OperationState {
    let (result, retry) = (&state.sync_result, state.due_retry());
    let entry = |entry: &argocd::ResourceResult| SyncResultEntry {
        key: Key::new(&entry.group, &entry.kind, &entry.namespace, &entry.name),
        status: entry.status.clone(),
        phase: entry.hook_phase.clone(),
        message: entry.message.clone(),
    };
    OperationState {
        phase: state.phase.clone(),
        message: state.message.clone(),
        started_at: state.started_at.map(|at| at.to_string()).unwrap_or_default(),
        retry_due: retry.is_some(),
        retry,
        revision: Revision {
            spec: digest(result.sources()),
            commits: result.commits().to_vec(),
            destination: None,
        },
        results: result.resources.iter().map(entry).collect(),
    }
}

impl From<&argocd::ApplicationSet> for Set {
    fn from(set: &argocd::ApplicationSet) -> Self {
        let takeover = set.takeover();
        let strategy = takeover.as_ref().map_or(&set.spec.strategy, |takeover| &takeover.strategy);
        let step = |step: &argocd::RolloutStep| StepSpec {
            match_expressions: step.match_expressions.clone(),
            max_update: (!step.max_update.is_null()).then(|| text(&step.max_update)),
        };
        let selectors = set.spec.generators.iter().flatten().flat_map(|generator| &generator.selector);
        let keys = selectors.flat_map(|selector| {
            selector
                .match_labels
                .keys()
                .chain(selector.match_expressions.iter().map(|expression| &expression.key))
        });
        Self {
            name: set.metadata.name.clone(),
            strategy: Strategy {
                steps: strategy.steps().iter().map(step).collect(),
                reverse_deletion: strategy.deletes_in_reverse(),
            },
            selector_keys: keys.cloned().collect(),
            has_empty_steps: strategy.has_empty_steps(),
            polls: set.spec.polls(),
            error: set.status.error().map(|error| error.message.clone()),
        }
    }
}

impl Project {
    pub fn new(project: &argocd::AppProject, globals: &[GlobalProject]) -> Self {
        let globals = globals.iter().filter(|global| global.applies_to(&project.metadata));
        Self {
            name: project.metadata.name.clone(),
            windows: project.spec.sync_windows.clone(),
            global_projects: globals.map(|global| global.project_name.clone()).collect(),
        }
    }
}

impl Object {
    /// `metadata` is that of `raw`. None of the object's content is kept.
    pub fn new(key: Key, metadata: &Metadata, raw: &Value) -> Self {
        Self {
            rv: metadata.rv(),
            digest: argocd::content_digest(raw, key.group() != argocd::GROUP),
            marks: metadata.marks(),
            deleting: metadata.is_deleting(),
            finalizers: metadata.finalizers.clone(),
            work: work::of(&key, raw),
            manager: None,
            expires: key.kind() == "Job" && raw["spec"]["ttlSecondsAfterFinished"].is_number(),
            key,
        }
    }
}

impl Manifest {
    /// `None` for a document with no kind or no name.
    pub fn read(object: &Value, digest: String) -> Option<Self> {
        let AnyObject { kind, metadata, .. } = argocd::read(object);
        let (marks, generated) = (metadata.marks(), metadata.name.is_empty());
        let name = if generated { metadata.generate_name } else { metadata.name };
        let is_whole = !kind.is_empty() && !name.is_empty();
        is_whole.then_some(Self { kind, namespace: metadata.namespace, name, generated, digest, marks })
    }
}
