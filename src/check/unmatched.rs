//! `unmatched`: the rollout syncs no application that no step selects.

use super::findings::Findings;
use super::rolled::Rolled;
use super::violation::{PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Basis, Rule};
use crate::trace::Origin;

const LEFT_ALONE: Promise = Promise {
    rule: Rule::Unmatched,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "An application that no step selects waits for a manual sync.",
};

pub fn check(rolled: &Rolled, findings: &mut Findings) {
    let trace = rolled.trace;
    findings.count(Rule::Unmatched, rolled.ever_unmatched());
    for course in trace.applications.values() {
        let stray = course.operations.iter().find(|operation| {
            operation.origin != Origin::Scenario
                && rolled.place(course, operation).is_some_and(|place| place.step.is_none())
        });
        if let Some(operation) = stray {
            let name = trace.name_of(course);
            let message =
                format!("no step selects {name}, yet it was synced at {} unasked", seconds(operation.at.t));
            findings.violations.push(LEFT_ALONE.broken(Some(name), message, &[operation.at]));
        }
    }
}
