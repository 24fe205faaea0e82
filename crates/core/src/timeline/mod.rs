//! A history as lanes over time: what each application did, beside what the reference allowed.

mod allowance;
mod fold;
mod scale;
mod track;
mod words;

#[cfg(test)]
mod tests;

pub use allowance::{Allowance, Phase};
pub use scale::Scale;
pub use track::Track;
pub use words::describe;

use crate::check::Violation;
use crate::trace::Moment;

#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    pub end: Moment,
    pub groups: Vec<Group>,
    pub marks: Vec<Mark>,
}

/// A step, or the applications that are in none.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    pub title: String,
    /// Counted from 1.
    pub step: Option<usize>,
    pub lanes: Vec<Lane>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lane {
    /// Without the run's id.
    pub name: String,
    pub allowed: Track<Allowance>,
    pub sync: Track<String>,
    pub health: Track<String>,
    /// The commit that it has applied.
    pub revision: Track<String>,
    pub claim: Track<String>,
    /// Set while a window forbids an automated sync.
    pub window: Track<String>,
    /// A one-word summary of the other tracks.
    pub phase: Track<Phase>,
}

/// An act of the harness.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub at: Moment,
    pub kind: MarkKind,
    pub label: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Commit,
    Nudge,
    Other,
}

impl Mark {
    pub fn words(&self) -> String {
        if self.kind == MarkKind::Commit { format!("commit {}", self.label) } else { self.label.clone() }
    }
}

impl Lane {
    /// Each track that is ever set, by the name that people see.
    pub fn tracks(&self) -> Vec<(&'static str, Track<String>)> {
        let all = [
            ("reference", self.allowed.map(Allowance::to_string)),
            ("window", self.window.clone()),
            ("sync", self.sync.clone()),
            ("health", self.health.clone()),
            ("revision", self.revision.clone()),
            ("set's claim", self.claim.clone()),
        ];
        all.into_iter().filter(|(_, track)| track.changes().next().is_some()).collect()
    }
}

impl Timeline {
    pub fn lanes(&self) -> impl Iterator<Item = &Lane> {
        self.groups.iter().flat_map(|group| &group.lanes)
    }

    /// Keeps at most `most` lanes: the applications at fault, then each step's last and first to finish.
    pub fn digest(&self, violations: &[Violation], most: usize) -> Self {
        let at_fault = violations.iter().filter_map(|violation| violation.application.as_deref());
        let mut chosen: indexmap::IndexSet<&str> = at_fault.take(most / 2).collect();
        let rest = |lane: &&Lane| {
            let last = lane.phase.changes().last();
            last.map(|(at, phase)| (phase != Some(&Phase::Done), at))
        };
        let lasts = self.groups.iter().filter_map(|group| group.lanes.iter().max_by_key(rest));
        let firsts = self.groups.iter().filter_map(|group| group.lanes.iter().min_by_key(rest));
        chosen.extend(lasts.map(|lane| lane.name.as_str()));
        if self.groups.len() * 2 <= most / 2 {
            chosen.extend(firsts.map(|lane| lane.name.as_str()));
        }
        chosen.truncate(most);

        let is_small = self.lanes().count() <= most;
        let narrow = |group: &Group| {
            let lanes = group.lanes.iter().filter(|lane| is_small || chosen.contains(lane.name.as_str()));
            Group { title: group.title.clone(), step: group.step, lanes: lanes.cloned().collect() }
        };
        Self { end: self.end, groups: self.groups.iter().map(narrow).collect(), marks: self.marks.clone() }
    }
}
