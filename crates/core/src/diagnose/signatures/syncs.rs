//! A sync takes something over from an earlier one. Argo CD keeps its state by merge patches, which leave old fields.

use super::{Case, Signature, signature};
use crate::check::hooks::completeness::{APPLIES_ALL, AWAITS_HOOKS, ON_FAILURE, RUNS_HOOKS};
use crate::check::{progress, prune};
use crate::history::{Control, Controller, Event, Phase, Resource, Rule};
use crate::trace::{End, Operation, Origin, SyncResult};

pub const ALL: &[Signature] = &[
    signature("sync-inherits-last-result", |case| inherited(case).is_some_and(|from| !from.request.partial)),
    signature("full-sync-inherits-selection", |case| {
        inherited(case).is_some_and(|from| from.request.partial)
    }),
    signature("rollout-inherits-selective-sync", |case| {
        // The set may write its operation again, whole, after the controller has read the first.
        let was_partial = |sync: &Operation| {
            let views = case.past.views(
                case.name(),
                sync.at.line..sync.sync_results.first().map_or(sync.at, |own| own.at).line + 1,
            );
            views
                .iter()
                .filter_map(|view| view.operation.as_ref())
                .any(|own| own.partial && own.username == sync.request.username)
        };
        culprit(case).is_some_and(|(sync, _)| sync.origin == Origin::Rollout && was_partial(sync))
    }),
    signature("retry-restores-older-commit", has_retried_an_earlier_sync),
];

/// The sync that left something undone, and those before it. A stall or a surplus is put down to the last that ended.
fn culprit<'a>(case: &Case<'a>) -> Option<(&'a Operation, &'a [Operation])> {
    if [RUNS_HOOKS, AWAITS_HOOKS, APPLIES_ALL, ON_FAILURE].into_iter().any(|promise| case.breaks(promise)) {
        return case.sync_and_earlier();
    }
    let (last, earlier) = case.app.operations.split_last()?;
    let (last, earlier) = if last.end.is_some() { (last, earlier) } else { earlier.split_last()? };
    let is_left =
        |resource: &Resource| case.then.objects.writes_between(&resource.key, last.rv, u64::MAX).is_empty();
    let has_left_some = last.end == Some(End::Succeeded)
        && last.attempted() >= case.app.newest()
        && case.app.view.out_of_sync().any(is_left);
    let is_its_effect =
        case.breaks(prune::GOES) || case.breaks(progress::STARTS) && !case.then.is_done(case.app);
    (is_its_effect && has_left_some).then_some((last, earlier))
}

/// The earlier sync whose result the culprit still showed after it had begun on its own work.
fn inherited<'a>(case: &Case<'a>) -> Option<&'a Operation> {
    let (sync, earlier) = culprit(case).filter(|(sync, _)| !sync.request.partial)?;
    let before = earlier.last()?;
    let old = before.sync_results.last().filter(|old| !old.keys.is_empty())?;
    // Its first report always has the old result. That does harm only if a later pass adds nothing of its own.
    let mut later = sync.sync_results.iter().filter(|own| own.phase == Phase::Running).skip(1);
    let is_old = |own: &SyncResult| own.keys == old.keys && own.statuses == old.statuses;
    let ends_with_it = |last| is_old(last) && has_resumed_in_vain(case, sync, last);
    (later.any(is_old) || sync.sync_results.last().is_some_and(ends_with_it)).then_some(before)
}

/// A controller that is restarted resumes from the sync's first report, and can end it in one pass that writes nothing.
fn has_resumed_in_vain(case: &Case, sync: &Operation, last: &SyncResult) -> bool {
    let mut during =
        case.history.records.iter().filter(|(line, _)| (sync.at.line..last.at.line).contains(line));
    let is_restart = |event: &Event| {
        matches!(event, Event::Control { controller: Controller::Application, act: Control::Restart })
    };
    during.any(|(_, record)| is_restart(&record.event)) && sync.applied_writes(&case.whole.objects).is_empty()
}

/// A retry syncs the revision that a person's earlier sync had named.
fn has_retried_an_earlier_sync(case: &Case) -> bool {
    let syncs = &case.app.operations;
    let went_back = |(index, sync): (usize, &Operation)| {
        let Some((retry, last)) = sync.retries.first().zip(sync.sync_results.last()) else { return false };
        let is_named = |old: &Operation| {
            old.origin == Origin::Scenario
                && old.sync_results.last().is_some_and(|own| own.revision.commits == last.revision.commits)
        };
        let is_concerned = case.is(Rule::Backwards)
            && case.evidence().end > retry.at.line
            && case.evidence().end <= last.at.line + 1
            || case.breaks(progress::STARTS) && index + 1 == syncs.len();
        is_concerned && last.commit < case.then.commit_at(sync.at) && syncs[..index].iter().any(is_named)
    };
    syncs.iter().enumerate().any(went_back)
}
