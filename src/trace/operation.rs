//! One sync of one application, from the writing of `operation` to its removal.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Author, CommitNumber, Level, Moment, Objects, Origin, Output, Write};
use crate::history::{Key, Request};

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
pub struct Listing {
    pub at: Moment,
    pub rv: u64,
    pub level: Level,
    pub commit: CommitNumber,
    pub phase: String,
    pub output: Option<Arc<Output>>,
    pub keys: Vec<Key>,
    /// What it says of each of `keys`, such as Synced or Pruned.
    pub statuses: Vec<String>,
}

impl Listing {
    pub fn keys_with<'a>(&'a self, status: &'a str) -> impl Iterator<Item = &'a Key> {
        self.keys.iter().zip(&self.statuses).filter(move |(_, own)| *own == status).map(|(key, _)| key)
    }
}

#[derive(Debug, Clone)]
pub struct Operation {
    pub request: Request,
    pub origin: Origin,
    pub at: Moment,
    pub rv: u64,
    /// The level that the application had been compared at when the sync was asked for.
    pub aimed_at: Level,
    /// Whether it was asked for in a barrier round that broke a silence.
    pub nudged: bool,
    /// The resource version from which someone had confirmed its prunes.
    pub approved_rv: Option<u64>,
    pub listings: Vec<Listing>,
    /// Stands in for a listing that never comes, as when the sync is cut short: it has all of the application's
    /// resources, and its `rv` is where the sync stopped.
    pub remainder: Listing,
    pub end: Option<End>,
}

/// A write that an operation made, with the first listing that came after it.
#[derive(Debug, Clone, Copy)]
pub struct Landing<'a> {
    pub key: &'a Key,
    pub write: &'a Write,
    pub listing: &'a Listing,
}

impl Operation {
    pub fn is_by_person(&self) -> bool {
        self.origin == Origin::Scenario && !self.request.automated
    }

    /// The newest level that it tried, whether or not it got as far as a result.
    pub fn attempted(&self) -> Level {
        self.listings.last().map_or(0, |listing| listing.level).max(self.aimed_at)
    }

    /// The writes that it has listed. A listing that comes before the write is no evidence: it may be the last
    /// operation's.
    pub fn listed_landings<'a>(&'a self, objects: &'a Objects) -> Vec<Landing<'a>> {
        self.landings_of(self.listings.iter(), objects)
    }

    /// Every write to the application's resources while it ran, but for the scenario's and Kubernetes' own.
    pub fn landings<'a>(&'a self, objects: &'a Objects) -> Vec<Landing<'a>> {
        self.landings_of(self.listings.iter().chain([&self.remainder]), objects)
    }

    fn landings_of<'a>(
        &self,
        listings: impl Iterator<Item = &'a Listing>,
        objects: &'a Objects,
    ) -> Vec<Landing<'a>> {
        let mut taken = HashSet::new();
        let mut landings = Vec::new();
        for listing in listings {
            for key in &listing.keys {
                let writes = objects.writes_between(key, self.rv, listing.rv).iter();
                let own = writes.filter(|write| write.author == Author::Other && taken.insert(write.at));
                landings.extend(own.map(|write| Landing { key, write, listing }));
            }
        }
        landings.sort_by_key(|landing| landing.write.rv);
        landings
    }
}
