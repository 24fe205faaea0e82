//! A sync: how it was asked for, and what it has done.

use jiff::Timestamp;

use crate::lenient::objects;
use crate::source::one_or_many;
use crate::{Phase, ROLLOUT_USER, ResultCode, Retry, RetryPolicy, Source};

objects! {
    Operation { initiated_by: InitiatedBy, sync: SyncOperation, retry: RetryPolicy }
    InitiatedBy { username: String, automated: bool }
    SyncOperation {
        prune: bool,
        dry_run: bool,
        sync_options: Vec<String>,
        sync_strategy: SyncStrategy,
        /// The resources that it is limited to.
        resources: Vec<ResourceResult>,
        revision: Option<String>,
        revisions: Option<Vec<String>>,
        source: Option<Source>,
        sources: Option<Vec<Source>>,
        manifests: Option<Vec<String>>,
        /// How many self-heals in a row this makes. It is counted from 2.13.
        auto_heal_attempts_count: u64,
    }
    /// With `apply`, a sync runs no hooks.
    SyncStrategy { apply: Option<ApplyStrategy>, hook: Option<ApplyStrategy> }
    ApplyStrategy { force: bool }
    OperationState {
        operation: Operation,
        phase: Phase,
        message: String,
        started_at: Option<Timestamp>,
        finished_at: Option<Timestamp>,
        retry_count: u64,
        sync_result: SyncResult,
    }
    SyncResult {
        resources: Vec<ResourceResult>,
        revision: Option<String>,
        revisions: Vec<String>,
        source: Option<Source>,
        sources: Vec<Source>,
    }
    ResourceResult {
        group: String,
        kind: String,
        namespace: String,
        name: String,
        status: ResultCode,
        hook_phase: Phase,
        /// Set only for a hook.
        hook_type: Option<String>,
        message: String,
    }
}

impl SyncStrategy {
    pub fn is_forced(&self) -> bool {
        self.apply.as_ref().or(self.hook.as_ref()).is_some_and(|strategy| strategy.force)
    }
}

impl Operation {
    pub fn is_by_rollout(&self) -> bool {
        self.initiated_by.username == ROLLOUT_USER
    }
}

impl SyncOperation {
    pub fn names_revision(&self) -> bool {
        self.revision.is_some() || self.revisions.is_some()
    }

    /// Whether it names a revision or a source, or brings manifests of its own.
    pub fn is_pinned(&self) -> bool {
        self.names_revision() || self.source.is_some() || self.sources.is_some() || self.manifests.is_some()
    }
}

impl OperationState {
    /// Set while a failed sync backs off. `retryCount` alone does not show that, since it outlives its operation.
    pub fn due_retry(&self) -> Option<Retry> {
        let is_due = self.retry_count > 0 && self.phase == Phase::Running && self.finished_at.is_some();
        is_due.then(|| self.operation.retry.after(self.retry_count))
    }
}

impl SyncResult {
    pub fn sources(&self) -> &[Source] {
        one_or_many(&self.source, &self.sources)
    }

    /// One for each source.
    pub fn commits(&self) -> &[String] {
        one_or_many(&self.revision, &self.revisions)
    }
}
