//! A status or a sync repeats for ever.

use super::{Case, Signature, signature};
use crate::check::loops::{RESTS, SYNCS_END};
use crate::history::{Claim, Event, Rule, SyncStatus};
use crate::trace::{Operation, Origin};

pub const ALL: &[Signature] = &[
    signature("out-of-sync-spins-status", |case| {
        spins(case) && is_out_of_sync(case) && repeats(case, Some(Claim::Progressing), Some(Claim::Waiting))
    }),
    signature("automated-spins-status", |case| {
        (spins(case) || is_synced_by_its_set(case)) && is_reset_from_pending(case)
    }),
    signature("deleted-application-spins-status", |case| {
        spins(case) && case.app.view.deleting && repeats(case, Some(Claim::Progressing), None)
    }),
    signature("all-at-once-spins-status", |case| {
        let set = case.app.view.set.as_ref().and_then(|name| case.then.sets.get(name));
        spins(case)
            && set.is_some_and(|set| set.strategy.steps.is_empty())
            && [Claim::Waiting, Claim::Healthy].into_iter().any(|claim| repeats(case, Some(claim), None))
    }),
    signature("out-of-sync-synced-for-ever", |case| {
        let is_granted = case.past.claims(case.name(), case.evidence()).contains(&&Claim::Pending);
        is_synced_by_its_set(case) && is_granted && is_out_of_sync(case) && !is_reset_from_pending(case)
    }),
    signature("parent-removes-child-finalizers", fights_over_finalizers),
    signature("refused-shared-resource-synced-for-ever", |case| {
        let views = case.past.views(case.name(), case.evidence());
        let refusals = views
            .iter()
            .filter(|view| view.state.as_ref().is_some_and(|own| own.message.starts_with("Shared resource")));
        case.breaks(SYNCS_END)
            && case.sync().is_some_and(|sync| sync.origin == Origin::AutoSync)
            && refusals.count() > 1
    }),
];

fn spins(case: &Case) -> bool {
    case.breaks(RESTS) && case.cited().any(|event| matches!(event, Event::Claim { .. }))
}

fn is_synced_by_its_set(case: &Case) -> bool {
    case.breaks(SYNCS_END) && case.sync().is_some_and(|sync| sync.origin == Origin::Rollout)
}

fn is_out_of_sync(case: &Case) -> bool {
    case.app.view.sync == SyncStatus::OutOfSync
}

fn repeats(case: &Case, from: Option<Claim>, to: Option<Claim>) -> bool {
    let transitions = case.past.transitions(case.name(), case.evidence());
    transitions.iter().filter(|own| (own.from, own.to) == (from.as_ref(), to.as_ref())).count() > 1
}

/// Only a change sends a Pending application back to Waiting, so the set sees a change where there is none.
fn is_reset_from_pending(case: &Case) -> bool {
    repeats(case, Some(Claim::Pending), Some(Claim::Waiting))
}

/// Self-heal takes a deletion hook's finalizers off a child, and they come back.
fn fights_over_finalizers(case: &Case) -> bool {
    let records = case.history.records.iter().filter(|(line, _)| case.evidence().contains(line));
    let mut has_them = Vec::from_iter(records.filter_map(|(_, record)| match &record.event {
        Event::Object(child) if child.key.is_argocd("Application") && case.app.keys.contains(&child.key) => {
            Some(child.finalizers.iter().any(|own| own.contains("-delete-finalizer.")))
        }
        _ => None,
    }));
    has_them.dedup();
    case.is(Rule::Loop) && case.app.operations.iter().any(Operation::is_self_heal) && has_them.len() > 3
}
