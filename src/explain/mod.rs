//! Explains real rollouts: reads them from a cluster, follows them, and puts the answer into words.

mod live;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

pub use live::{Change, Live};
use rollcheck_core::explain::{Explained, State};
use serde_json::{Value, json};
pub use text::{Answer, headline};
pub use timeline::Recording;

use crate::report::Status;

pub fn status(all: &[Explained]) -> Status {
    if all.iter().any(|own| own.state() == State::Stuck || own.is_unsafe()) {
        Status::Differs
    } else if all.iter().any(|own| own.state() == State::Unknown) {
        Status::Undecided
    } else {
        Status::AsExpected
    }
}

pub fn to_json(all: &[Explained]) -> Value {
    let sets = all.iter().map(|set| {
        let blocking = set.findings.iter().filter(|own| own.state != State::Done || own.application.is_some()).map(|own| {
            let fix = own.fix.clone().or_else(|| Some(crate::catalog::fault(own.fault?)?.advice()));
            json!({"application": own.application, "fault": own.fault, "message": own.message, "fix": fix, "unsafe": own.is_unsafe})
        });
        json!({
            "name": set.id.name, "namespace": set.id.namespace, "kind": set.kind, "state": set.state(), "unsafe": set.is_unsafe(),
            "step": set.step, "steps": set.steps.len(), "blocking": Vec::from_iter(blocking),
        })
    });
    json!({"format": 1, "sets": Vec::from_iter(sets)})
}
