//! What keeps one application from being done.

use rollcheck_argocd::thresholds::RESYNC_SECONDS;
use rollcheck_argocd::{ConditionType, Differences, Message, Phase, ResultCode};
use rollcheck_core::dump::{Cause, Finding, Patience, Seen, State, Symptom};
use rollcheck_core::spelling::listed;

use super::deletion::deletion;
use super::health::unhealthy;
use super::{ask_faults, conditions, difference, global_window, refusal, soon, sync, window};

/// Argo CD waits at most this long between two self-heals, by default.
const SELF_HEAL_SECONDS: u64 = 300;

/// What holds an application that no rollout drives. `None` if it is done.
pub fn alone(seen: &Seen) -> Option<Finding> {
    if seen.is_done() && seen.view.operation.is_none() {
        return conditions::error(seen).or_else(|| conditions::doubt(seen));
    }
    Some(
        obstacle(seen)
            .or_else(|| conditions::abandoned(seen))
            .or_else(|| difference::remains(seen))
            .unwrap_or_else(|| not_synced(seen)),
    )
}

fn not_synced(seen: &Seen) -> Finding {
    let Some(policy) = seen.view.auto_sync else {
        if let Some(sync) =
            seen.view.state.as_ref().filter(|sync| matches!(sync.phase, Phase::Failed | Phase::Error))
        {
            let failure = refusal::failed(seen, sync);
            let message = format!(
                "{}. Its source has changed since, which may have mended that.",
                failure.message.trim_end_matches('.')
            );
            return Finding { state: State::Unknown, message, ..failure };
        }
        return seen
            .needs_a_sync(State::Waiting, "is OutOfSync and not automated, so it waits for a person.");
    };
    if let Some(refusal) = seen.view.condition(&ConditionType::SyncError) {
        let finding = seen.says(State::Stuck, format!("is left alone by auto-sync: {refusal}"));
        return match Message::WouldEmpty.is_in(refusal) {
            true => {
                seen.command(finding, "Check its source. If all of it may be deleted:", "sync", &["--prune"])
            }
            false => seen.command(finding, "Mend the cause, and then sync:", "sync", &[]),
        };
    }
    if !policy.prune && seen.differences() == Differences::Surplus {
        return awaits_a_prune(seen, "has a resource that has left git, and auto-sync does not prune.");
    }
    let has_had_its_sync = seen.current_sync().is_some() && seen.app.compared > seen.app.ended;
    if has_had_its_sync && !policy.self_heal {
        let words =
            "is OutOfSync, and auto-sync has had its one attempt at this commit, so it waits for a person.";
        return seen.needs_a_sync(State::Waiting, words);
    }
    let about_to = || match has_had_its_sync && seen.app.was_selective() {
        true => {
            let patience = Patience::UnknownAfter(SELF_HEAL_SECONDS + RESYNC_SECONDS);
            seen.says(State::Moving, "has drifted, and self-heal is due.").since(seen.app.ended, patience)
        }
        false => soon(seen, "is about to be synced"),
    };
    window(seen)
        .or_else(|| global_window(seen))
        .or_else(|| ask_faults(seen, Symptom::NotAutoSynced))
        .unwrap_or_else(about_to)
}

/// Whatever holds it, short of its turn in a rollout. `None` if it is done, or only needs a sync.
pub fn obstacle(seen: &Seen) -> Option<Finding> {
    if seen.view.deleting {
        return Some(deletion(seen));
    }
    if let Some(error) = conditions::error(seen) {
        return Some(error);
    }
    let (last_sync, differences) = (seen.current_sync(), seen.differences());
    let mut results = last_sync.iter().flat_map(|sync| &sync.results);
    let skipped_a_prune = results.any(|result| result.status == ResultCode::PruneSkipped);
    // An older controller syncs such an application for ever, so the sync that is running will change nothing.
    let never_prunes = seen.has_older_controller() && !seen.app.last_request.sync.prune;
    if never_prunes && skipped_a_prune && differences == Differences::Surplus {
        return Some(surplus(seen));
    }
    if seen.view.operation.is_some() {
        return Some(sync::running(seen));
    }
    if !seen.is_current() {
        return Some(soon(seen, "is about to be compared with git"));
    }
    match (last_sync, differences) {
        _ if seen.is_done() => None,
        (Some(last), _) if matches!(last.phase, Phase::Failed | Phase::Error) => {
            Some(refusal::failed(seen, last))
        }
        (_, Differences::None) => Some(unhealthy(seen)),
        (Some(_), Differences::Surplus) if seen.app.compared >= seen.app.ended => Some(surplus(seen)),
        _ => None,
    }
}

/// Its sync has left a resource that git no longer declares.
fn surplus(seen: &Seen) -> Finding {
    let Some((key, _)) = seen.out_of_sync().find(|(_, excuse)| excuse.is_none()) else {
        return unhealthy(seen);
    };
    if seen.app.last_request.sync.prune {
        return match seen.child(key).filter(|child| key.is_argocd("Application") && child.view.deleting) {
            Some(child) => deletion(&child),
            None => super::deletion::held(seen, &[key], &format!("waits for {key} to go")),
        };
    }
    let may_be_kept = seen.entry.is_some() && seen.marks(key).is_none();
    let fault = ask_faults(seen, Symptom::NotPruned(key)).filter(|_| may_be_kept);
    let words = format!("stays OutOfSync for {key}, which has left git, since its sync did not prune.");
    fault.unwrap_or_else(|| awaits_a_prune(seen, &words)).cause(Cause::Surplus)
}

fn awaits_a_prune(seen: &Seen, words: &str) -> Finding {
    let surplus = seen.view.resources.iter().filter(|resource| resource.requires_pruning);
    let surplus = listed(surplus.map(|resource| resource.key.to_string()));
    seen.command(
        seen.waits_by_design(words),
        &format!("If it may delete {surplus}, prune:"),
        "sync",
        &["--prune"],
    )
}
