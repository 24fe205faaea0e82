//! `max-update`: no more of a step's applications are in flight than its limit.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::findings::Findings;
use super::rollout_syncs::{Period, RolloutSyncs};
use super::violation::{PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Basis, Rule};
use crate::trace::Moment;

const WITHIN_LIMIT: Promise = Promise {
    id: "within-max-update",
    rule: Rule::MaxUpdate,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "No more applications of a step are updated at once than its maxUpdate.",
};

/// The applications of one step that are in flight.
#[derive(Default)]
struct InFlight<'a> {
    /// When each application's sync was asked for, and when the application finished, if it ever did.
    applications: BTreeMap<&'a str, (Moment, Option<Moment>)>,
    endings: BTreeSet<(Moment, &'a str)>,
    period: Period,
}

impl<'a> InFlight<'a> {
    fn start(&mut self, name: &'a str, at: Moment, ends: Option<Moment>) {
        while let Some(&(ending, ended)) = self.endings.first().filter(|(ending, _)| *ending < at) {
            self.endings.pop_first();
            if self.applications.get(ended).is_some_and(|(_, ends)| *ends == Some(ending)) {
                self.applications.remove(ended);
            }
        }
        self.applications.insert(name, (at, ends));
        self.endings.extend(ends.map(|ending| (ending, name)));
    }
}

pub fn check(rollout_syncs: &RolloutSyncs, findings: &mut Findings) {
    let trace = rollout_syncs.trace;
    let mut applies: Vec<_> = rollout_syncs.applies.iter().collect();
    applies.sort_by_key(|(_, apply)| apply.operation.at);

    let mut steps: HashMap<_, InFlight> = HashMap::new();
    for (app, apply) in applies {
        let (at, name) = (apply.operation.at, trace.name_of(app));
        let Some(place) = rollout_syncs.place(app, apply.operation) else { continue };
        let Some(step) = place.step else { continue };
        let limit = place.plan.steps[step].limit;
        let in_flight = steps.entry((place.set, step)).or_default();
        if std::mem::replace(&mut in_flight.period, place.period) != place.period {
            // An application that has left the step no longer counts against its limit, even if not yet deleted.
            let members = place.plan.steps[step].applications.iter();
            let members: HashSet<_> = members.map(|name| trace.header.short(name)).collect();
            in_flight.applications.retain(|name, _| members.contains(name));
        }
        in_flight.start(name, at, app.finished_with(apply.applied.sync_result.generation));
        findings.count(Rule::MaxUpdate, usize::from(limit < place.plan.steps[step].applications.len()));
        if in_flight.applications.len() <= limit {
            continue;
        }
        let (names, mut evidence): (Vec<&str>, Vec<Moment>) =
            in_flight.applications.iter().take(10).map(|(name, (since, _))| (*name, *since)).unzip();
        evidence.push(at);
        let message = format!(
            "{name} started at {}, which put {} of step {} in flight ({}) where maxUpdate allows {limit}",
            seconds(at.t),
            in_flight.applications.len(),
            step + 1,
            names.join(", "),
        );
        findings.violations.push(WITHIN_LIMIT.broken(Some(name), message, &evidence));
    }
}
