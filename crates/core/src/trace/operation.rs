//! One sync of one application, from the writing of `operation` to its removal.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Author, CommitNumber, Generation, Moment, Objects, Origin, Output, Write};
use crate::history::{Key, Phase, Request, ResultCode};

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
    pub output: Option<Arc<Output>>,
    pub keys: Vec<Key>,
    /// What it says of each of `keys`, such as Synced or Pruned.
    pub statuses: Vec<ResultCode>,
}

impl SyncResult {
    pub fn keys_with(&self, status: ResultCode) -> impl Iterator<Item = &Key> {
        self.keys.iter().zip(&self.statuses).filter(move |(_, own)| **own == status).map(|(key, _)| key)
    }
}

#[derive(Debug, Clone)]
pub struct Operation {
    pub request: Request,
    pub origin: Origin,
    pub at: Moment,
    pub rv: u64,
    /// The level that the application had been compared at when the sync was asked for.
    pub aimed_at: Generation,
    /// Whether it was asked for in a barrier round that broke a silence.
    pub nudged: bool,
    /// The resource version from which someone had confirmed its prunes.
    pub approved_rv: Option<u64>,
    pub sync_results: Vec<SyncResult>,
    /// Stands in for a listing that never comes, as when the sync is cut short: it has all of the application's
    /// resources, and its `rv` is where the sync stopped.
    pub remainder: SyncResult,
    pub end: Option<End>,
}

/// A write that an operation made, with the first listing that came after it.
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

    /// The newest level that it tried, whether or not it got as far as a result.
    pub fn attempted(&self) -> Generation {
        self.sync_results.last().map_or(0, |sync_result| sync_result.generation).max(self.aimed_at)
    }

    /// The writes that it has listed. A listing that comes before the write is no evidence: it may be the last
    /// operation's.
    pub fn listed_writes<'a>(&'a self, objects: &'a Objects) -> Vec<AppliedWrite<'a>> {
        self.writes_under(self.sync_results.iter(), objects)
    }

    /// Every write to the application's resources while it ran, but for the scenario's and Kubernetes' own.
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
            for key in &sync_result.keys {
                let writes = objects.writes_between(key, self.rv, sync_result.rv).iter();
                let own = writes.filter(|write| write.author == Author::Other && taken.insert(write.at));
                applied_writes.extend(own.map(|write| AppliedWrite { key, write, sync_result }));
            }
        }
        applied_writes.sort_by_key(|applied| applied.write.rv);
        applied_writes
    }
}
