//! One sync of one application, from the writing of `operation` to its removal.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::{Author, CommitNumber, Generation, Moment, Objects, Origin, Output, Seen, Write};
use crate::history::{Key, Phase, Request, ResultCode, Retry, Revision};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Succeeded,
    /// Failed only on kinds that the cluster lacks and that were declared skippable.
    Excused,
    Failed,
    /// Removed before Argo CD had finished it.
    Withdrawn,
}

/// What `status.operationState` said at one moment.
#[derive(Debug, Clone, Default)]
pub struct SyncResult {
    pub at: Moment,
    pub rv: u64,
    pub generation: Generation,
    pub commit: CommitNumber,
    pub phase: Phase,
    pub revision: Revision,
    pub output: Option<Arc<Output>>,
    pub keys: Vec<Key>,
    /// What it says of each of `keys`, such as Synced or Pruned.
    pub statuses: Vec<ResultCode>,
    /// The hooks and resources that were applied, and then failed as they ran.
    pub failed: Vec<Key>,
}

impl SyncResult {
    pub fn keys_with(&self, status: ResultCode) -> impl Iterator<Item = &Key> {
        self.keys
            .iter()
            .zip(&self.statuses)
            .filter(move |(_, reported)| **reported == status)
            .map(|(key, _)| key)
    }
}

#[derive(Debug, Clone)]
pub struct Operation {
    pub request: Request,
    pub origin: Origin,
    /// The scenario asked for a rollback, or for a revision of its own choice.
    pub names_revision: bool,
    /// When the cluster last settled with the application done. `None` if a change or drift has touched it since.
    pub after_rest: Option<Moment>,
    pub at: Moment,
    pub rv: u64,
    /// The generation of Argo CD's latest comparison when the sync was asked for.
    pub aimed_at: Generation,
    /// The resource version from which someone had confirmed its prunes.
    pub approved_rv: Option<u64>,
    pub sync_results: Vec<SyncResult>,
    /// The generation of Argo CD's last comparison during it, and what that rendered.
    pub compared: (Generation, Option<Arc<Output>>),
    /// When each retry began.
    pub retries: Vec<Seen>,
    /// What its retry policy had in store after its latest failure.
    pub retry: Option<Retry>,
    /// The resources that Argo CD called OutOfSync during it, each with the generation that it was compared with.
    pub differing: BTreeSet<(Generation, Key)>,
    /// A stand-in for writes that no sync result reports, as when the sync is cut short. It lists all of the
    /// application's resources, and its `rv` is where the sync stopped.
    pub remainder: SyncResult,
    pub end: Option<End>,
}

/// A write that an operation made, with the first later sync result that lists its resource.
#[derive(Debug, Clone, Copy)]
pub struct AppliedWrite<'a> {
    pub key: &'a Key,
    pub write: &'a Write,
    pub sync_result: &'a SyncResult,
}

impl Operation {
    pub fn is_by_person(&self) -> bool {
        self.origin == Origin::Scenario && !self.request.automated
    }

    /// Auto-sync repairs drift with a sync of only the resources that have drifted.
    pub fn is_self_heal(&self) -> bool {
        self.origin == Origin::AutoSync && self.request.partial
    }

    pub fn was_terminated(&self) -> bool {
        self.sync_results.iter().any(|result| result.phase == Phase::Terminating)
    }

    /// How many retries had begun before `rv`.
    pub fn attempt_at(&self, rv: u64) -> usize {
        self.retries.partition_point(|retry| retry.rv < rv)
    }

    /// When its latest attempt began.
    pub fn attempt_began(&self) -> Moment {
        self.retries.last().map_or(self.at, |retry| retry.at)
    }

    /// When it was last heard of.
    pub fn last_seen(&self) -> Moment {
        self.sync_results.last().map_or(self.at, |last| last.at)
    }

    /// The newest generation that the sync tried to apply, whether or not it reported a result.
    pub fn attempted(&self) -> Generation {
        self.sync_results.last().map_or(0, |sync_result| sync_result.generation).max(self.aimed_at)
    }

    /// The writes that a later sync result lists. An earlier result may be left over from the previous operation.
    pub fn listed_writes<'a>(&'a self, objects: &'a Objects) -> Vec<AppliedWrite<'a>> {
        self.writes_under(self.sync_results.iter(), objects)
    }

    /// Every write to the application's resources during the sync, except the scenario's and Kubernetes' own.
    pub fn applied_writes<'a>(&'a self, objects: &'a Objects) -> Vec<AppliedWrite<'a>> {
        self.writes_under(self.sync_results.iter().chain([&self.remainder]), objects)
    }

    fn writes_under<'a>(
        &self,
        sync_results: impl Iterator<Item = &'a SyncResult>,
        objects: &'a Objects,
    ) -> Vec<AppliedWrite<'a>> {
        let mut taken = HashSet::new();
        let mut applied_writes = Vec::new();
        for sync_result in sync_results {
            for (index, key) in sync_result.keys.iter().enumerate() {
                // A watch that began late first shows an object as it was after the sync that made it.
                let is_applied =
                    !self.request.partial && sync_result.statuses.get(index) == Some(&ResultCode::Synced);
                let late = objects.writes(key).first().filter(|first| {
                    is_applied && !first.deletes && first.rv > sync_result.rv && first.at < sync_result.at
                });
                let writes = objects.writes_between(key, self.rv, sync_result.rv).iter().chain(late);
                let by_sync = writes.filter(|write| write.author == Author::Other && taken.insert(write.at));
                applied_writes.extend(by_sync.map(|write| AppliedWrite { key, write, sync_result }));
            }
        }
        applied_writes.sort_by_key(|applied| applied.write.rv);
        applied_writes
    }
}
