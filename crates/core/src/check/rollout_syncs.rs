//! The syncs that the rollouts made, and the plan that was in force for each.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use crate::reference::Plan;
use crate::trace::{ApplicationHistory, Apply, Operation, Origin, Rollout, Rollouts, Trace};

/// An index into `Trace::periods`. The index after the last stands for the period still open when the run ended.
pub type Period = usize;

/// Each application's set and step.
type Members = HashMap<String, (String, Option<usize>)>;

/// An application's place in a rollout.
#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    pub period: Period,
    pub set: &'a str,
    pub plan: &'a Plan,
    /// `None` if no step selects it.
    pub step: Option<usize>,
}

#[derive(Debug)]
pub struct RolloutSyncs<'a> {
    pub trace: &'a Trace,
    /// The applies that the scenario did not ask for, whatever user their operation names.
    pub applies: Vec<(&'a ApplicationHistory, Apply<'a>)>,
    last: Rollouts,
    /// One entry per period, since an application can move to another set or outlive its set.
    members: Vec<OnceCell<Members>>,
}

impl<'a> RolloutSyncs<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        let applies = trace.applications.values().flat_map(|app| {
            let all = app.applies(&trace.objects).into_iter();
            all.filter(|apply| apply.operation.origin != Origin::Scenario).map(move |apply| (app, apply))
        });
        let members = vec![OnceCell::new(); trace.periods.len() + 1];
        Self { trace, applies: applies.collect(), last: trace.rollouts(), members }
    }

    /// If the application had left its rollout by the period's end, a rollout's sync is judged by its earlier place.
    pub fn place(&self, app: &ApplicationHistory, operation: &Operation) -> Option<Place<'_>> {
        let period = self.trace.periods.partition_point(|period| period.until_rv < operation.rv);
        let earlier = (0..period).rev().filter(|_| operation.origin == Origin::Rollout);
        std::iter::once(period).chain(earlier).find_map(|period| self.place_in(period, app))
    }

    fn place_in(&self, period: Period, app: &ApplicationHistory) -> Option<Place<'_>> {
        let rollouts = self.trace.periods.get(period).map_or(&self.last, |period| &period.rollouts);
        let (set, step) = self.members.get(period)?.get_or_init(|| members(rollouts)).get(&app.view.name)?;
        Some(Place { period, set, plan: &rollouts.get(set)?.plan, step: *step })
    }

    /// How many applications were at some time in a set, and in none of its steps.
    pub fn ever_unmatched(&self) -> usize {
        let periods = self.trace.periods.iter().map(|period| &period.rollouts).chain([&self.last]);
        BTreeSet::from_iter(periods.flat_map(Rollouts::values).flat_map(|rollout| &rollout.plan.unmatched))
            .len()
    }
}

fn members(rollouts: &Rollouts) -> Members {
    let mut members = HashMap::new();
    for (set, Rollout { plan }) in rollouts {
        for (index, step) in plan.steps.iter().enumerate() {
            members.extend(step.applications.iter().map(|name| (name.clone(), (set.clone(), Some(index)))));
        }
        members.extend(plan.unmatched.iter().map(|name| (name.clone(), (set.clone(), None))));
    }
    members
}
