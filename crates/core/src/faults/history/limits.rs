//! A step has more applications in flight than its `maxUpdate`.

use crate::faults::prelude::*;

/// The set sent a new application back from Pending once, and still asked for its first sync.
pub fn is_reset_before_its_first_sync(case: &Case) -> bool {
    let [only] = &case.app.operations[..] else { return false };
    let is_reset = |transition: &&Transition| {
        (transition.from, transition.to) == (Some(&Claim::Pending), Some(&Claim::Waiting))
    };
    let transitions = case.past.transitions(case.name(), 0..case.decision().end);
    let resets = Vec::from_iter(transitions.iter().filter(is_reset));
    let [reset] = resets[..] else { return false };
    case.is(Rule::MaxUpdate)
        && !case.is_named()
        && case.app.newest() == 1
        && only.sync_results.first().is_none_or(|result| reset.line < result.at.line)
        // One that got as far as Progressing had its place back, and has lost it in another way.
        && !case.past.claims(case.name(), 0..case.decision().start).contains(&&Claim::Progressing)
        && case.claims_at_decision().contains(&&Claim::Waiting)
}

/// How the set last sent the suspect back to Waiting while it was in flight.
pub struct Reset<'a> {
    pub from: &'a Claim,
    /// How often it has done so since the suspect's unfinished sync began.
    pub count: usize,
    pub was_out_of_sync: bool,
    /// Argo CD had compared the suspect with a commit or a spec that came after its sync.
    pub is_for_a_change: bool,
}

pub fn reset<'a>(case: &Case<'a>) -> Option<Reset<'a>> {
    let (app, name) = (case.app, case.name());
    let flight =
        app.operations.iter().find(|sync| sync.end.is_none() || app.finished_with(sync.aimed_at).is_none());
    let began = flight.filter(|_| case.is(Rule::MaxUpdate) && !case.is_named())?.at.line;
    let mut resets = case.past.transitions(name, began..case.decision().end);
    resets.retain(|transition| {
        transition.to == Some(&Claim::Waiting)
            && matches!(transition.from, Some(Claim::Pending | Claim::Progressing))
    });
    let last = resets.last().filter(|_| case.claims_at_decision().contains(&&Claim::Waiting))?;
    let views = case.past.views(name, began..case.decision().end);
    let mut compared = views.iter().filter(|view| view.is_compared());
    let first = compared.next()?;
    Some(Reset {
        from: last.from?,
        count: resets.len(),
        was_out_of_sync: case
            .past
            .views(name, began..last.line)
            .iter()
            .any(|view| view.sync == SyncStatus::OutOfSync),
        is_for_a_change: compared.any(|view| view.compared != first.compared),
    })
}
