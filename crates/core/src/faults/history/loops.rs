//! A status or a sync repeats for ever.

use crate::faults::prelude::*;

/// The set keeps changing what it calls the suspect.
pub fn spins(case: &Case) -> bool {
    case.breaks(RESTS) && case.cited().any(|event| matches!(event, Event::Claim { .. }))
}

pub fn is_synced_by_its_set(case: &Case) -> bool {
    case.breaks(SYNCS_END) && case.sync().is_some_and(|sync| sync.origin == Origin::Rollout)
}

pub fn is_out_of_sync(case: &Case) -> bool {
    case.app.view.sync == SyncStatus::OutOfSync
}

/// Whether the evidence has this change of claim more than once. `None` is no entry in the set's status.
pub fn repeats(case: &Case, from: Option<Claim>, to: Option<Claim>) -> bool {
    let transitions = case.past.transitions(case.name(), case.evidence());
    transitions.iter().filter(|change| (change.from, change.to) == (from.as_ref(), to.as_ref())).count() > 1
}

/// Only a change sends a Pending application back to Waiting, so the set sees a change where there is none.
pub fn is_reset_from_pending(case: &Case) -> bool {
    repeats(case, Some(Claim::Pending), Some(Claim::Waiting))
}
