//! A sync takes something over from an earlier one. Argo CD keeps its state by merge patches, which leave old fields.

use crate::faults::prelude::*;

/// The sync that left something undone, and those before it. For a stall or an unpruned resource, that is the last
/// sync that ended.
pub fn culprit<'a>(case: &Case<'a>) -> Option<(&'a Operation, &'a [Operation])> {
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
    let is_its_effect = case.breaks(prune::GOES) || stalls::is_due(case);
    (is_its_effect && has_left_some).then_some((last, earlier))
}

/// The earlier sync whose result the culprit still showed after it had begun on its own work.
pub fn inherited<'a>(case: &Case<'a>) -> Option<&'a Operation> {
    let (sync, earlier) = culprit(case).filter(|(sync, _)| !sync.request.partial)?;
    let before = earlier.last()?;
    let old = before.sync_results.last().filter(|old| !old.keys.is_empty())?;
    // Its first report always has the old result. That does harm only if a later pass adds nothing of its own.
    let mut later = sync.sync_results.iter().filter(|result| result.phase == Phase::Running).skip(1);
    let is_old = |result: &SyncResult| result.keys == old.keys && result.statuses == old.statuses;
    let ends_with_it = |last| is_old(last) && has_resumed_in_vain(case, sync, last);
    (later.any(is_old) || sync.sync_results.last().is_some_and(ends_with_it)).then_some(before)
}

/// A controller that is restarted resumes from the sync's first report, and can end it in one pass that writes nothing.
pub fn has_resumed_in_vain(case: &Case, sync: &Operation, last: &SyncResult) -> bool {
    let mut during =
        case.history.records.iter().filter(|(line, _)| (sync.at.line..last.at.line).contains(line));
    let is_restart = |event: &Event| {
        matches!(event, Event::Control { controller: Controller::Application, act: Control::Restart })
    };
    during.any(|(_, record)| is_restart(&record.event)) && sync.applied_writes(&case.whole.objects).is_empty()
}
