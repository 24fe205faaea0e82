//! Splits a run into periods with one plan each. A plan is read at its period's end, when all its applications exist.

use std::collections::BTreeMap;

use super::Trace;
use crate::history::Set;
use crate::reference::Plan;

/// Each RollingSync set's plan, by the set's name.
pub type Rollouts = BTreeMap<String, Rollout>;

#[derive(Debug, Clone)]
pub struct Rollout {
    pub plan: Plan,
}

/// A period ends with a change, with a set's new strategy, or with the first barrier round after a sync starts.
#[derive(Debug)]
pub struct Period {
    /// The last resource version that belongs to it.
    pub until_rv: u64,
    pub rollouts: Rollouts,
}

impl Trace {
    pub fn rollouts(&self) -> Rollouts {
        let rolling = self.sets.values().filter(|set| !set.strategy.steps.is_empty());
        let rollout = |set: &Set| {
            let views = self.live_applications().map(|app| &app.view);
            let members = views.filter(|view| !view.deleting && view.set.as_ref() == Some(&set.name));
            Rollout { plan: Plan::new(&set.strategy.steps, members) }
        };
        rolling.map(|set| (set.name.clone(), rollout(set))).collect()
    }

    pub(super) fn end_period(&mut self, until_rv: u64) {
        let until_rv = self.periods.last().map_or(0, |last| last.until_rv).max(until_rv);
        self.periods.push(Period { until_rv, rollouts: self.rollouts() });
        self.has_synced_in_period = false;
    }
}
