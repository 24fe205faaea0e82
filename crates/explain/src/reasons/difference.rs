//! An application that is OutOfSync though its sync of the same change succeeded.

use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, STALL_SECONDS};
use rollcheck_argocd::{ConditionType, Differences, Health, Message, Phase};
use rollcheck_core::dump::{Finding, Seen, State};

pub const DECLARE_IT_ONCE: &str = "Take that resource out of one of the two applications in git";

/// A comparison this soon after a sync is that sync's own.
const AFTER_A_SYNC_SECONDS: u64 = 60;
/// This many self-heals in a row have not met with as many drifts.
const FUTILE_SELF_HEALS: u64 = 3;

/// `None` if it has had no such sync, or if a sync may yet help and will come by itself.
pub fn remains(seen: &Seen) -> Option<Finding> {
    let app = seen.app;
    seen.current_sync()
        .filter(|sync| sync.phase == Phase::Succeeded && seen.differences() == Differences::Other)?;
    let is_self_heal = app.last_request.initiated_by.automated && app.was_selective();
    let (key, _) = seen.out_of_sync().find(|(_, excuse)| excuse.is_none())?;
    let result = app.result_of(key).filter(|_| !app.last_request.sync.dry_run)?;
    // Argo CD's cache may not have had the sync's writes at first, and it compares again when it gets them.
    let after = u64::try_from(app.compared.as_second() - app.ended.as_second()).ok()?;
    let may_lag = after < STALL_SECONDS && seen.idle() < OVERDUE_SECONDS;
    let is_futile = app.last_request.sync.auto_heal_attempts_count >= FUTILE_SELF_HEALS
        || is_self_heal && Message::Unchanged.is_in(&result.message);
    if may_lag && !is_futile {
        return None;
    }
    let state = if may_lag && !seen.has_hung() { State::Unknown } else { State::Stuck };
    if let Some(warning) = seen.view.condition(&ConditionType::SharedResourceWarning) {
        let finding = seen.says(state, format!("has lost a resource to another application: {warning}"));
        return Some(seen.command(finding, &format!("{DECLARE_IT_ONCE}, and then sync:"), "sync", &[]));
    }
    let heals = seen.view.auto_sync.is_some_and(|policy| policy.self_heal);
    let finding = match () {
        _ if heals && !is_self_heal => return None,
        _ if !heals && seen.view.health == Health::Missing => {
            let words = format!(
                "lacks {key}, which its sync applied. That has been deleted since, or its destination has changed."
            );
            return Some(seen.needs_a_sync(State::Stuck, &words));
        }
        _ if is_futile || !heals && after <= AFTER_A_SYNC_SECONDS => {
            let words = format!(
                "is OutOfSync for {key} just after a sync applied that. Unless that or the destination has changed since, the \
                 difference is one that no sync removes, such as a default or a field that a controller sets."
            );
            seen.says(state, words)
        }
        _ => {
            let words = format!(
                "is OutOfSync for {key}, which its sync applied. That has drifted, or differs in a way that no sync removes."
            );
            seen.says(State::Unknown, words)
        }
    };
    let words = "A sync undoes a drift. Any other field must be written in git as the cluster has it, or be listed in \
        `ignoreDifferences`. To see the field:";
    Some(seen.command(finding, words, "diff", &[]))
}
