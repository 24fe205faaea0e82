//! Where one rollout stands.

use std::collections::BTreeMap;

use rollcheck_core::dump::{App, Dump, Finding, Id, State};
use rollcheck_core::history::Strategy;

/// A set, or a parent of applications, or an application that has neither.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rollout {
    pub id: Id,
    /// Which cluster it is on, if there are several.
    pub origin: Option<String>,
    pub is_set: bool,
    /// The first step or wave that has not ended, from 1.
    pub step: Option<usize>,
    pub steps: Vec<StepRow>,
    pub strategy: Strategy,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StepRow {
    pub applications: Vec<String>,
    pub done: usize,
    /// How many may be in flight at once.
    pub limit: usize,
}

impl Rollout {
    pub fn state(&self) -> State {
        self.findings.iter().map(|finding| finding.state).min().unwrap_or(State::Done)
    }

    pub fn is_unsafe(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_unsafe)
    }

    pub(crate) fn applications(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().flat_map(|step| &step.applications)
    }

    /// A set's applications, or a parent with its children. `members` are [the dump's](Dump::members).
    pub(crate) fn own_applications<'a>(
        &self,
        members: &BTreeMap<Id, Vec<&'a App>>,
        dump: &'a Dump,
    ) -> Vec<&'a App> {
        if self.is_set {
            return members.get(&self.id).cloned().unwrap_or_default();
        }
        let own = dump.apps.get(&self.id);
        let children = own.iter().flat_map(|parent| &parent.children).filter_map(|(_, key)| dump.child(key));
        own.into_iter().chain(children).collect()
    }

    /// The state, and the gravest reason for it.
    pub fn headline(&self) -> String {
        let (unit, count) = (if self.is_set { "step" } else { "wave" }, self.steps.len());
        let place = self.step.map(|step| format!(" at {unit} {step} of {count}")).unwrap_or_default();
        let warning = if self.is_unsafe() { ", and unsafe" } else { "" };
        let reason = self.findings.first().map(|finding| format!(" {}", finding.message)).unwrap_or_default();
        format!("{}: {:?}{place}{warning}.{reason}", self.title(), self.state())
    }

    pub(crate) fn title(&self) -> String {
        self.origin
            .as_ref()
            .map_or_else(|| self.id.name.clone(), |origin| format!("{} ({origin})", self.id.name))
    }
}
