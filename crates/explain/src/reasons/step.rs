//! Why the step whose turn it is has not ended.

use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, STALL_SECONDS};
use rollcheck_argocd::{Claim, SetEntry, SyncStatus};
use rollcheck_core::dump::{Cause, Finding, Patience, Seen, State, Symptom};
use rollcheck_core::history::Strategy;

use super::application::obstacle;
use super::{ask_faults, difference, soon, sync, window};

/// `open` are the step's applications that are not done, or that the set does not call Healthy.
pub fn findings(open: &[&Seen], strategy: &Strategy, limit: usize) -> Vec<Finding> {
    let in_flight =
        open.iter().filter(|seen| seen.is_called(&Claim::Pending) || seen.is_called(&Claim::Progressing));
    let is_full = in_flight.count() >= limit;
    let finding = |seen: &&Seen| {
        let Some(entry) = seen.entry else { return Some(soon(seen, "is about to join the rollout")) };
        if seen.is_done() {
            return Some(not_acknowledged(seen));
        }
        obstacle(seen).or_else(|| match entry.status {
            _ if limit == 0 => {
                let words = "waits for a person to sync it, since its step has maxUpdate 0.";
                Some(seen.needs_a_sync(State::Waiting, words).cause(Cause::Gate))
            }
            Claim::Healthy | Claim::Progressing => Some(not_synced_again(seen, entry)),
            // It only queues behind others of its step.
            Claim::Waiting if is_full => None,
            _ => Some(not_started(seen, strategy)),
        })
    };
    open.iter().filter_map(finding).collect()
}

fn not_started(seen: &Seen, strategy: &Strategy) -> Finding {
    let is_left = seen.is_called(&Claim::Waiting) && seen.idle() >= STALL_SECONDS;
    let fault = is_left.then(|| ask_faults(seen, Symptom::LeftWaiting(strategy))).flatten();
    fault.or_else(|| window(seen)).unwrap_or_else(|| soon(seen, "is about to be synced"))
}

/// The application is done, and its set does not call it Healthy.
fn not_acknowledged(seen: &Seen) -> Finding {
    let (app, is_older) = (seen.app, seen.has_older_controller());
    let is_settled = seen.view.sync == SyncStatus::OutOfSync && (app.compared >= app.ended || is_older);
    let excused = seen.out_of_sync().find_map(|(key, excuse)| Some(Symptom::StaysOutOfSync(key, excuse?)));
    let is_left_pending =
        seen.may_have_older_controller() && seen.is_called(&Claim::Pending) && seen.idle() >= STALL_SECONDS;
    let symptom = excused.filter(|_| is_settled).or(is_left_pending.then_some(Symptom::LeftPending));
    let fault = symptom.and_then(|symptom| ask_faults(seen, symptom));
    let finding = fault.unwrap_or_else(|| unnoticed(seen));

    // A sync that will end by itself may yet find a missing kind, so the rollout counts as moving. That is not so of
    // one that is retried for ever, or of an older controller, which starts one sync after another.
    let sequel = match app.last_request.retry.limit.unwrap_or(0) {
        _ if seen.view.operation.is_none() => return finding,
        1.. => " Its sync will be retried.",
        0 if !is_older => " Its sync has not ended.",
        _ => return finding,
    };
    let wait = sync::running(seen).wait;
    Finding { state: State::Moving, message: finding.message + sequel, wait, ..finding }
}

/// A set takes an application out of Pending only for a sync that began after it had asked for one.
fn unnoticed(seen: &Seen) -> Finding {
    let asked = seen
        .entry
        .filter(|entry| entry.status == Claim::Pending)
        .and_then(|entry| entry.last_transition_time);
    if seen.view.operation.is_some() || asked.is_none_or(|asked| seen.app.began > asked) {
        return soon(seen, "is done, and the set is about to notice");
    }
    let finding = seen.says(
        State::Moving,
        "is done, and the set leaves it Pending for a sync that is later than its last.",
    );
    let finding = finding.since(seen.last_change(), Patience::StuckAfter(OVERDUE_SECONDS));
    seen.command(
        finding,
        "Check that the set's controller runs, and that the nodes' clocks agree. Then sync it again:",
        "sync",
        &[],
    )
}

/// The application needs a sync, and its set has not sent it back to Waiting.
fn not_synced_again(seen: &Seen, entry: &SetEntry) -> Finding {
    let (app, view) = (seen.app, seen.view);
    let set_has_seen_it = entry.target_revisions == view.compared.commits
        && app.compared > app.ended
        && Some(app.compared) >= entry.last_transition_time;
    let is_final = set_has_seen_it
        && !seen.has_older_controller()
        && !app.awaits_refresh
        && seen.idle() >= STALL_SECONDS;
    let never_synced = (is_final && view.state.is_none()).then(|| ask_faults(seen, Symptom::NeverSynced));
    if let Some(fault) = never_synced.flatten() {
        return fault;
    }
    let Some(sync) = view.state.as_ref().filter(|_| is_final) else {
        let remains = difference::remains(seen)
            .filter(|_| seen.has_older_controller() && seen.is_called(&Claim::Progressing));
        return remains.unwrap_or_else(|| soon(seen, "is OutOfSync, and the set is about to notice"));
    };
    ask_faults(seen, Symptom::NotSyncedAgain(sync))
        .or_else(|| {
            app.last_request.is_by_rollout().then(|| ask_faults(seen, Symptom::SyncFellShort(sync)))?
        })
        .or_else(|| difference::remains(seen))
        .unwrap_or_else(|| {
            let words = "is OutOfSync after a sync that succeeded, and the set will not sync it again.";
            let advice = "See whether the difference is one that no sync can remove:";
            seen.command(seen.says(State::Unknown, words), advice, "diff", &[])
        })
}
