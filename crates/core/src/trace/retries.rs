//! Argo CD's timers: which retries and self-heals a run waits for.

use rollcheck_argocd::thresholds::PATIENCE_SECONDS;

use super::repetition::LOOP_SELF_HEALS;
use super::{ApplicationHistory, End, Trace};
use crate::history::SyncStatus;
use crate::reference::{Access, Differences, Initiator};

impl Trace {
    /// Whether a retry is due that could still change something. An endless or a slow series is not waited out: if
    /// nothing has changed since the last attempt, the next one would fail in the same way.
    pub(super) fn awaits_retry(&self, app: &ApplicationHistory) -> bool {
        let Some((operation, state)) = app.meaningful_sync().zip(app.view.state.as_ref()) else {
            return false;
        };
        let has_met_everything =
            operation.retries.last().is_some_and(|retry| retry.at > self.stall_detector.last_news);
        let is_worth_it = state.retry.is_none_or(|retry| {
            retry.is_soon_over() || retry.wait_seconds <= PATIENCE_SECONDS && !has_met_everything
        });
        state.retry_due && is_worth_it && !app.has_delivered(app.newest())
    }

    /// Whether some sync is backing off, and will have had all its retries within `seconds`.
    pub fn has_retries_within(&self, seconds: u64) -> bool {
        let syncing = self
            .live_applications()
            .filter(|app| app.meaningful_sync().is_some() && !app.has_delivered(app.newest()));
        syncing
            .filter_map(|app| app.view.state.as_ref()?.retry?.remaining_seconds)
            .any(|remaining| remaining < seconds)
    }

    /// If self-heal is to sync the application again, the time in the run by which it must have begun to.
    pub fn self_heal_due(&self, app: &ApplicationHistory) -> Option<u64> {
        let policy =
            app.view.auto_sync.filter(|policy| policy.self_heal && app.view.sync == SyncStatus::OutOfSync)?;
        let last = app.operations.last().filter(|operation| {
            operation.end == Some(End::Succeeded) && operation.attempted() >= app.newest()
        })?;
        let has_work = policy.prune || self.excuses().differences(app) == Differences::Other;
        let is_free = !app.view.deleting && self.access(app, Initiator::Automated, self.now) == Access::Open;
        // The documented defaults: 5 s in older releases, and in newer ones 2 s that triple with each attempt.
        let attempts = app.operations.iter().rev().take_while(|operation| operation.is_self_heal()).count();
        let seconds = (2 * 3_u64.pow(attempts.clamp(1, 10) as u32 - 1)).max(5);
        let is_awaited = seconds <= PATIENCE_SECONDS && app.self_heals() < LOOP_SELF_HEALS;
        (has_work && is_free && is_awaited).then(|| last.last_seen().t.saturating_add(seconds * 1_000))
    }
}
