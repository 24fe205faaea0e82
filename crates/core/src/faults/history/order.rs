//! A step or a wave starts too early.

use crate::faults::prelude::*;

pub fn is_called_healthy(case: &Case) -> bool {
    !case.is_named() && case.claims_at_decision().contains(&&Claim::Healthy)
}

/// The suspect's sync that was running then, with all that it went on to do.
pub fn running<'a>(case: &Case<'a>) -> Option<&'a Operation> {
    let at = case.app.pending()?.at;
    case.all_syncs(case.app).iter().find(|sync| sync.at == at)
}

pub fn takes_a_newer_change(sync: &Operation) -> bool {
    !sync.request.pinned && sync.attempted() > sync.aimed_at
}

/// The set calls the suspect Healthy, as it is Synced and Healthy with the change, and asks nothing of its sync.
pub fn is_taken_for_done(case: &Case) -> bool {
    // Only its later results say what a sync applies that was asked for before the first comparison.
    let last = running(case).filter(|sync| sync.aimed_at == 0).or(case.app.operations.last());
    let is_tried = last.is_some_and(|last| last.attempted() >= case.generation_due());
    (case.is(Rule::Order) && is_tried
        || case.is(Rule::MaxUpdate) && !running(case).is_some_and(takes_a_newer_change))
        && is_called_healthy(case)
        && is_synced_and_healthy(&case.app.view)
}

pub fn is_synced_and_healthy(view: &Application) -> bool {
    view.sync == SyncStatus::Synced && view.health == Health::Healthy
}

pub fn has_failed_a_hook(case: &Case) -> bool {
    let last = case.app.last_ended().and_then(|last| last.sync_results.last());
    case.app.last_sync_failed() && last.is_some_and(|result| !result.failed.is_empty())
}

/// The children of earlier waves that the parent had made, as they were at the cited write.
pub fn children<'a>(case: &Case<'a>) -> Vec<&'a Application> {
    let Some((line, written)) = case.cited_writes().next() else { return Vec::new() };
    let wave = written.marks.wave;
    let is_earlier = |key: &&Key| case.whole.objects.writes(key).iter().any(|write| write.marks.wave < wave);
    let keys = case.app.keys.iter().filter(|key| key.is_argocd("Application")).filter(is_earlier);
    keys.filter_map(|key| case.past.view_at(key.name(), line)).collect()
}
