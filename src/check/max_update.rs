//! `max-update`: no more of a step's applications are in flight than its limit.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Violation;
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

pub fn exceeded(rolled: &Rolled) -> Vec<Violation> {
    let trace = rolled.trace;
    let mut applies: Vec<_> = rolled.applies.iter().collect();
    applies.sort_by_key(|(_, apply)| apply.operation.at);

    let mut airspaces: HashMap<_, Airspace> = HashMap::new();
    let excesses = applies.into_iter().filter_map(|(course, apply)| {
        let (at, name) = (apply.operation.at, trace.name_of(course));
        let place = rolled.place(course, at)?;
        let step = place.step?;
        let limit = place.plan.steps[step].limit;
        let airspace = airspaces.entry((place.set, step)).or_default();
        if std::mem::replace(&mut airspace.period, place.period) != place.period {
            // One that has left the step holds no place in it, though its deletion may take a while.
            let members = place.plan.steps[step].applications.iter();
            let members: HashSet<_> = members.map(|name| trace.header.short(name)).collect();
            airspace.flights.retain(|name, _| members.contains(name));
        }
        airspace.take_off(name, at, course.landed(apply.landing.listing.level));
        if airspace.flights.len() <= limit {
            return None;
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
        Some(WITHIN_LIMIT.broken(Some(name), message, &evidence))
    });
    excesses.collect()
}
