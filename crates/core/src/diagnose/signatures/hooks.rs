//! A sync skips a hook or a resource, or runs one at the wrong time.

use super::{Case, Signature, signature};
use crate::check::hooks::completeness::{APPLIES_ALL, ONE_CHANGE, RETRIES, RUNS_HOOKS};
use crate::check::hooks::sequence::{IN_PHASES, IN_WAVES, ONCE};
use crate::history::{Event, Health, Object, ResultCode, Work};
use crate::trace::Operation;

pub const ALL: &[Signature] = &[
    signature("self-heal-takes-commit-without-hooks", |case| {
        case.breaks(RUNS_HOOKS) && case.sync().is_some_and(Operation::is_self_heal)
    }),
    signature("ignored-field-drops-list-change", |case| {
        case.breaks(APPLIES_ALL) && case.sync().is_some_and(|sync| is_applied_in_vain(case, sync))
    }),
    signature("edit-joins-running-sync", |case| {
        let views = case.past.views(case.name(), case.evidence());
        case.breaks(ONE_CHANGE) && views.array_windows().any(|[one, next]| one.spec != next.spec)
    }),
    signature("retry-skips-failed-hook", |case| {
        case.breaks(RETRIES) && case.sync().is_some_and(|sync| has_only_deleted(case, sync))
    }),
    signature("dry-run-replaces-resource", |case| {
        case.breaks(ONCE)
            && written(case).any(|(_, own)| own.marks.has("Replace=true") && own.marks.has("Force=true"))
    }),
    signature("hook-runs-on-stale-health", is_on_stale_health),
];

/// The writes that the violation cites, with their lines.
fn written<'a>(case: &Case<'a>) -> impl Iterator<Item = (usize, &'a Object)> {
    case.violation.lines.iter().filter_map(|line| match &case.history.record(*line)?.event {
        Event::Object(object) => Some((*line, object)),
        _ => None,
    })
}

/// The sync's only pass reports a custom resource as applied, and the API server saw no difference.
fn is_applied_in_vain(case: &Case, sync: &Operation) -> bool {
    let (Some(first), Some(last)) = (sync.sync_results.first(), sync.sync_results.last()) else {
        return false;
    };
    let is_unwritten = |key| case.whole.objects.writes_between(key, sync.rv, last.rv).is_empty();
    case.app.had_sync_option("RespectIgnoreDifferences=true", sync.rv)
        && (first.keys.is_empty() || sync.sync_results.len() <= 2)
        && last.keys_with(ResultCode::Synced).any(|key| key.group().contains('.') && is_unwritten(key))
}

/// The last retry deleted the hook that had failed, and took the old failure for its own.
fn has_only_deleted(case: &Case, sync: &Operation) -> bool {
    sync.retries.last().zip(sync.sync_results.last()).is_some_and(|(retry, last)| {
        last.failed.iter().any(|key| {
            case.whole.objects.writes_between(key, retry.rv, last.rv).last().is_some_and(|own| own.deletes)
        })
    })
}

/// A workload that had been ready was updated, and the application stayed Healthy until the next task was applied.
fn is_on_stale_health(case: &Case) -> bool {
    let Some((line, workload)) = written(case).min_by_key(|(_, object)| object.rv) else { return false };
    let was_ready = case
        .whole
        .objects
        .life(&workload.key)
        .and_then(|life| life.ready_from(0))
        .is_some_and(|rv| rv < workload.rv);
    (case.breaks(IN_PHASES) || case.breaks(IN_WAVES))
        && workload.marks.hook.is_none()
        && workload.work == Some(Work::Pending)
        && was_ready
        && case.past.view_at(case.name(), line).is_some_and(|view| view.health == Health::Healthy)
}
