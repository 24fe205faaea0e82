//! `unmatched`: the rollout syncs no application that no step selects.

use super::findings::Findings;
use super::rollout_syncs::RolloutSyncs;
use super::violation::{PROGRESSIVE_SYNCS, Promise, seconds};
use crate::history::{Basis, Rule};
use crate::trace::Origin;

const LEFT_ALONE: Promise = Promise {
    id: "unmatched-left-alone",
    rule: Rule::Unmatched,
    basis: Basis::Documented,
    source: PROGRESSIVE_SYNCS,
    should: "An application that no step selects waits for a manual sync.",
};

pub fn check(rollout_syncs: &RolloutSyncs, findings: &mut Findings) {
    let trace = rollout_syncs.trace;
    findings.count(Rule::Unmatched, rollout_syncs.ever_unmatched());
    for app in trace.applications.values() {
        let stray = app.operations.iter().find(|operation| {
            operation.origin != Origin::Scenario
                && rollout_syncs.place(app, operation).is_some_and(|place| place.step.is_none())
        });
        if let Some(operation) = stray {
            let name = trace.name_of(app);
            let message =
                format!("no step selects {name}, yet it was synced at {} unasked", seconds(operation.at.t));
            findings.violations.push(LEFT_ALONE.broken(Some(name), message, &[operation.at]));
        }
    }
}
