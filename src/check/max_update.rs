//! `max-update`: no more of a step's applications are in flight than its limit.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::findings::Findings;
use super::rolled::{Period, Rolled};
use super::violation::{PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Basis, Rule};
use crate::trace::Moment;

const WITHIN_LIMIT: Promise = Promise {
    rule: Rule::MaxUpdate,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "No more applications of a step are updated at once than its maxUpdate.",
};

/// The applications of one step that are in flight.
#[derive(Default)]
struct Airspace<'a> {
    /// When each took off, and when it lands, if ever.
    flights: BTreeMap<&'a str, (Moment, Option<Moment>)>,
    landings: BTreeSet<(Moment, &'a str)>,
    period: Period,
}

impl<'a> Airspace<'a> {
    fn take_off(&mut self, name: &'a str, at: Moment, lands: Option<Moment>) {
        while let Some(&(landing, landed)) = self.landings.first().filter(|(landing, _)| *landing < at) {
            self.landings.pop_first();
            if self.flights.get(landed).is_some_and(|(_, lands)| *lands == Some(landing)) {
                self.flights.remove(landed);
            }
        }
        self.flights.insert(name, (at, lands));
        self.landings.extend(lands.map(|landing| (landing, name)));
    }
}

pub fn check(rolled: &Rolled, findings: &mut Findings) {
    let trace = rolled.trace;
    let mut applies: Vec<_> = rolled.applies.iter().collect();
    applies.sort_by_key(|(_, apply)| apply.operation.at);

    let mut airspaces: HashMap<_, Airspace> = HashMap::new();
    for (course, apply) in applies {
        let (at, name) = (apply.operation.at, trace.name_of(course));
        let Some(place) = rolled.place(course, apply.operation) else { continue };
        let Some(step) = place.step else { continue };
        let limit = place.plan.steps[step].limit;
        let airspace = airspaces.entry((place.set, step)).or_default();
        if std::mem::replace(&mut airspace.period, place.period) != place.period {
            // One that has left the step holds no place in it, though its deletion may take a while.
            let members = place.plan.steps[step].applications.iter();
            let members: HashSet<_> = members.map(|name| trace.header.short(name)).collect();
            airspace.flights.retain(|name, _| members.contains(name));
        }
        airspace.take_off(name, at, course.landed(apply.landing.listing.level));
        findings.count(Rule::MaxUpdate, usize::from(limit < place.plan.steps[step].applications.len()));
        if airspace.flights.len() <= limit {
            continue;
        }
        let (names, mut evidence): (Vec<&str>, Vec<Moment>) =
            airspace.flights.iter().take(10).map(|(name, (since, _))| (*name, *since)).unzip();
        evidence.push(at);
        let message = format!(
            "{name} started at {}, which put {} of step {} in flight ({}) where maxUpdate allows {limit}",
            seconds(at.t),
            airspace.flights.len(),
            step + 1,
            names.join(", "),
        );
        findings.violations.push(WITHIN_LIMIT.broken(Some(name), message, &evidence));
    }
}
