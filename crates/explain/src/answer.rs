//! Where every rollout stands, for a program to read.

use rollcheck_core::dump::{Finding, State};
use rollcheck_scenario::register::{Fault, Register};
use serde_json::{Value, json};

use crate::Rollout;
use crate::reproduction::reproduction;

pub struct Answer<'a> {
    pub rollouts: Vec<Rollout>,
    /// The whole messages of which it quotes only a part. They may hold a user's values.
    pub withheld: Vec<String>,
    /// What could not be read, and what was left out.
    pub notes: Vec<String>,
    pub(crate) register: &'a Register,
    pub(crate) is_watched: bool,
    pub(crate) is_cut_short: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Fine,
    StuckOrUnsafe,
    /// A state is unknown, or a watched rollout has not ended.
    Undecided,
}

impl<'a> Answer<'a> {
    pub(crate) fn of_nothing(register: &'a Register) -> Self {
        let (rollouts, withheld, notes, is_watched, is_cut_short) = Default::default();
        Self { rollouts, withheld, notes, register, is_watched, is_cut_short }
    }

    pub fn has_ended(&self) -> bool {
        !self.rollouts.is_empty() && self.rollouts.iter().all(|rollout| rollout.state() == State::Done)
    }

    pub fn outcome(&self) -> Outcome {
        let has = |state: State| self.rollouts.iter().any(|rollout| rollout.state() == state);
        if has(State::Stuck) || self.rollouts.iter().any(Rollout::is_unsafe) {
            Outcome::StuckOrUnsafe
        } else if has(State::Unknown) || self.is_cut_short || self.is_watched && !self.has_ended() {
            Outcome::Undecided
        } else {
            Outcome::Fine
        }
    }

    pub(crate) fn fault_of(&self, finding: &Finding) -> Option<&Fault> {
        self.register.get(finding.fault.as_ref()?)
    }

    pub fn to_json(&self) -> Value {
        let blocking = |finding: &Finding| {
            json!({
                "application": finding.application,
                "fault": finding.fault,
                "standing": self.fault_of(finding).map(|fault| fault.standing),
                "message": finding.message,
                "fix": finding.fix.clone().or_else(|| self.fault_of(finding).map(Fault::advice)),
                "unsafe": finding.is_unsafe,
                "age": finding.age,
            })
        };
        let is_blocking = |finding: &&Finding| finding.state != State::Done || finding.application.is_some();
        let sets = self.rollouts.iter().map(|rollout| {
            json!({
                "name": rollout.id.name,
                "namespace": rollout.id.namespace,
                "source": rollout.origin,
                "kind": if rollout.is_set { "ApplicationSet" } else { "Application" },
                "state": rollout.state(),
                "unsafe": rollout.is_unsafe(),
                "step": rollout.step,
                "steps": rollout.steps.len(),
                "blocking": Value::from_iter(rollout.findings.iter().filter(is_blocking).map(blocking)),
            })
        });
        json!({"format": 1, "sets": Value::from_iter(sets), "notes": self.notes})
    }

    /// A fixture for the gravest cause that can be brought about again. `bundled` gives a fixture's text by its name.
    pub fn to_fixture(&self, bundled: impl Fn(&str) -> Option<String>) -> Option<String> {
        let rollouts = self.rollouts.iter();
        let mut causes = Vec::from_iter(
            rollouts.flat_map(|rollout| rollout.findings.iter().map(move |finding| (rollout, finding))),
        );
        causes.sort_by_key(|(_, finding)| (finding.fault.is_none(), finding.state));
        // Where the strategy has no part in a fault, its bundled fixture is already the smallest.
        causes.into_iter().find_map(|(rollout, finding)| {
            reproduction(rollout, finding).or_else(|| bundled(self.fault_of(finding)?.fixtures().first()?))
        })
    }
}
