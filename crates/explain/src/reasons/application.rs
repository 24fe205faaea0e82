//! What keeps one application from being done.

use rollcheck_argocd::thresholds::{HANG_SECONDS, STALL_SECONDS};
use rollcheck_argocd::{ConditionType, Differences, Health, Message, Phase, ResultCode};
use rollcheck_core::dump::{Cause, Finding, Seen, State, Symptom};

use super::deletion::deletion;
use super::{ask_faults, global_window, soon, sync, window};

/// What holds an application that no rollout drives. `None` if it is done.
pub fn alone(seen: &Seen) -> Option<Finding> {
    if seen.is_done() && seen.view.operation.is_none() {
        return None;
    }
    Some(obstacle(seen).unwrap_or_else(|| not_synced(seen)))
}

fn not_synced(seen: &Seen) -> Finding {
    let Some(policy) = seen.view.auto_sync else {
        return seen
            .needs_a_sync(State::Waiting, "is OutOfSync and not automated, so it waits for a person.");
    };
    if let Some(refusal) = seen.view.condition(&ConditionType::SyncError) {
        return seen.says(State::Waiting, format!("is left alone by auto-sync: {refusal}"));
    }
    if !policy.prune && seen.differences() == Differences::Surplus {
        return awaits_a_prune(seen, "has a resource that has left git, and auto-sync does not prune.");
    }
    if seen.current_sync().is_some() && !policy.self_heal && seen.app.compared > seen.app.ended {
        return seen
            .needs_a_sync(State::Waiting, "has drifted, and has no self-heal, so it waits for a person.");
    }
    window(seen)
        .or_else(|| global_window(seen))
        .or_else(|| ask_faults(seen, Symptom::NotAutoSynced))
        .unwrap_or_else(|| soon(seen, "is about to be synced"))
}

/// Whatever holds it, short of its turn in a rollout. `None` if it is done, or only needs a sync.
pub fn obstacle(seen: &Seen) -> Option<Finding> {
    if seen.view.deleting {
        return Some(deletion(seen));
    }
    if let Some(error) = invalid_spec(seen).or_else(|| comparison_error(seen)) {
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
            Some(sync::failed(seen, last))
        }
        (_, Differences::None) => Some(unhealthy(seen)),
        (Some(_), Differences::Surplus) if seen.app.compared >= seen.app.ended => Some(surplus(seen)),
        _ => None,
    }
}

fn invalid_spec(seen: &Seen) -> Option<Finding> {
    let message = seen.view.condition(&ConditionType::InvalidSpecError)?;
    let may_be_outdated = seen.context.project(seen.app).is_some() || seen.idle() < STALL_SECONDS;
    if Message::UnknownProject.is_in(message) && may_be_outdated {
        return Some(soon(seen, "is about to learn of its project"));
    }
    let finding = seen.says(State::Stuck, format!("is refused by Argo CD: {message}"));
    Some(finding.advise(format!("Mend the application's template, or the project {}.", seen.view.project)))
}

fn comparison_error(seen: &Seen) -> Option<Finding> {
    let view = seen.view;
    let is_of_an_earlier_spec = !view.is_specified_as(&view.compared) && !view.compared.commits.is_empty();
    if view.is_compared() || is_of_an_earlier_spec {
        return None;
    }
    let message = view.condition(&ConditionType::ComparisonError)?;
    let state = if Message::MayPass.is_in(message) { State::Unknown } else { State::Stuck };
    let finding = seen.says(state, format!("cannot be compared with its source: {message}"));
    let words = "Mend the source or the way to it, and then refresh:";
    Some(seen.command(finding.cause(Cause::SourceError), words, "get", &["--hard-refresh"]))
}

pub fn unhealthy(seen: &Seen) -> Finding {
    let mut resources = seen.view.resources.iter();
    let ill = resources.find(|resource| !matches!(resource.health, Health::Healthy | Health::Other(_)));
    let which = ill.map(|resource| format!(", as {} is", resource.key)).unwrap_or_default();
    let waits = |words: String| seen.says(State::Waiting, words);
    let finding = match &seen.view.health {
        Health::Progressing => {
            waits(format!("is still Progressing{which}, and the rollout goes on once it is Healthy."))
                .cause(Cause::Unready)
        }
        Health::Suspended => waits(format!("is Suspended{which}, until someone resumes it.")),
        Health::Degraded => waits(format!("is Degraded{which}, and holds the rollout until it recovers."))
            .cause(Cause::Degraded),
        _ if seen.idle() < HANG_SECONDS => return soon(seen, "is about to have its health assessed"),
        other => seen.says(State::Unknown, format!("is in sync, and its health is {other}.")),
    };
    let words = match ill {
        Some(_) => "Look at its resources:",
        None => "The dump has no health for its resources, so look at those:",
    };
    seen.command(finding, words, "get", &["--output=tree=detailed"])
}

/// Its sync has left a resource that git no longer declares.
fn surplus(seen: &Seen) -> Finding {
    let Some((key, _)) = seen.out_of_sync().find(|(_, excuse)| excuse.is_none()) else {
        return unhealthy(seen);
    };
    if seen.app.last_request.sync.prune {
        return match seen.child(key).filter(|child| key.is_argocd("Application") && child.view.deleting) {
            Some(child) => deletion(&child),
            None => soon(seen, &format!("waits for {key} to go")),
        };
    }
    let may_be_kept = seen.entry.is_some() && seen.context.dump.marks(key).is_none();
    let fault = ask_faults(seen, Symptom::NotPruned(key)).filter(|_| may_be_kept);
    let words = format!("stays OutOfSync for {key}, which has left git, since its sync did not prune.");
    fault.unwrap_or_else(|| awaits_a_prune(seen, &words)).cause(Cause::Surplus)
}

fn awaits_a_prune(seen: &Seen, words: &str) -> Finding {
    seen.command(seen.says(State::Waiting, words), "If that may be deleted, prune it:", "sync", &["--prune"])
}
