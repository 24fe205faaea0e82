//! What a run set out to do, and how much of that it did.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Outcome, Subject};

/// So many missing things are named, and the rest are counted.
const NAMED: usize = 10;
/// Bounds the work that an edited report can cause.
const MOST_SHARDS: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Completion {
    /// How many attempts there are, with those that are missing.
    pub planned: usize,
    pub complete: bool,
    /// The attempts that were planned, and not played to their end.
    pub missing: Vec<Subject>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub shards: BTreeSet<Share>,
    /// Only a merged report has these, since one shard is complete by itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_shards: Vec<Share>,
}

/// Shard `index` of `count`, from 1.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Share {
    /// The versions and the backend, for people.
    pub on: String,
    /// A digest of all the attempts that were split.
    pub work: String,
    pub count: usize,
    pub index: usize,
}

/// A report that does not say is taken to be complete.
impl Default for Completion {
    fn default() -> Self {
        Self {
            planned: 0,
            complete: true,
            missing: Vec::new(),
            shards: BTreeSet::new(),
            missing_shards: Vec::new(),
        }
    }
}

impl Completion {
    pub fn plan(&mut self, subjects: impl IntoIterator<Item = Subject>) {
        let before = self.missing.len();
        self.missing.extend(subjects);
        self.planned += self.missing.len() - before;
        self.complete = false;
    }

    pub fn tick_off(&mut self, subject: &Subject) {
        self.missing.retain(|missing| missing != subject);
    }

    /// What one run lacks may be among the `results` of another.
    pub fn merged(runs: &[Self], results: &[Outcome]) -> Self {
        let played = BTreeSet::from_iter(
            results.iter().filter(|result| result.is_final()).map(|result| &result.subject),
        );
        let missing = runs.iter().flat_map(|run| &run.missing).filter(|subject| !played.contains(subject));
        let missing = Vec::from_iter(BTreeSet::from_iter(missing.cloned()));
        let shards = BTreeSet::from_iter(runs.iter().flat_map(|run| run.shards.clone()));
        let splits = BTreeSet::from_iter(shards.iter().map(|share| Share { index: 1, ..share.clone() }));
        let lacks = |split: &Share| {
            let all = (1..=split.count.min(MOST_SHARDS)).map(|index| Share { index, ..split.clone() });
            Vec::from_iter(all.filter(|share| !shards.contains(share)))
        };
        let whole = BTreeSet::from_iter(
            splits.iter().filter(|split| lacks(split).is_empty()).map(|split| &split.work),
        );
        let missing_shards =
            Vec::from_iter(splits.iter().filter(|split| !whole.contains(&split.work)).flat_map(lacks));
        let has_broken_off =
            |run: &Self| !run.complete && run.missing.is_empty() && run.missing_shards.is_empty();
        let reported = BTreeSet::from_iter(results.iter().map(|result| &result.subject).chain(&missing));
        Self {
            planned: reported.len(),
            complete: missing.is_empty() && missing_shards.is_empty() && !runs.iter().any(has_broken_off),
            missing,
            shards,
            missing_shards,
        }
    }

    /// What is missing, in a sentence or two. `None` if the run is complete.
    pub fn gap(&self) -> Option<String> {
        let attempts =
            self.missing.iter().map(|subject| format!("{} on {}", subject.title(), subject.argocd));
        let shards = self
            .missing_shards
            .iter()
            .map(|share| format!("{}/{} on {}", share.index, share.count, share.on));
        let sentences = [
            named(attempts)
                .map(|names| format!("Of {} planned attempts, these are missing: {names}.", self.planned)),
            named(shards).map(|names| format!("These shards are missing: {names}.")),
        ];
        match Vec::from_iter(sentences.into_iter().flatten()).join(" ") {
            none if none.is_empty() => (!self.complete).then(|| "The run did not reach its end.".to_owned()),
            some => Some(some),
        }
    }
}

fn named(mut names: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let first = Vec::from_iter(names.by_ref().take(NAMED)).join(", ");
    let rest = if names.len() > 0 { format!(" and {} more", names.len()) } else { String::new() };
    (!first.is_empty()).then_some(first + &rest)
}
