//! A step or a wave starts too early.

use super::{Case, Signature, signature};
use crate::check::waves;
use crate::history::{Application, Claim, Event, Health, Key, Rule, SyncStatus};
use crate::trace::Operation;

pub const ALL: &[Signature] = &[
    signature("newer-commit-rides-along", rides_along),
    signature("later-step-refreshed-first", is_not_refreshed),
    signature("failed-hook-counts-as-done", |case| is_taken_for_done(case) && has_failed_a_hook(case)),
    signature("running-hook-counts-as-done", |case| is_taken_for_done(case) && awaits_a_hook(case)),
    signature("source-error-counts-as-done", |case| {
        case.is(Rule::Order) && is_called_healthy(case) && case.has_condition("ComparisonError")
    }),
    signature("only-previous-step-awaited", is_hidden_by_a_later_step),
    signature("waves-ignore-child-health", |case| {
        case.breaks(waves::BY_DEFAULT) && children(case).iter().any(|child| !is_well(child))
    }),
    signature("half-applied-child-counts-as-healthy", |case| {
        let is_half_applied =
            |child: &&Application| child.health == Health::Healthy && child.sync == SyncStatus::OutOfSync;
        case.breaks(waves::WITH_HEALTH_CHECK) && children(case).iter().any(is_half_applied)
    }),
];

fn is_called_healthy(case: &Case) -> bool {
    !case.is_named() && case.claims_at_decision().contains(&&Claim::Healthy)
}

/// The suspect's sync that was running then, with all that it went on to do.
fn running<'a>(case: &Case<'a>) -> Option<&'a Operation> {
    let at = case.app.pending()?.at;
    case.all_syncs(case.app).iter().find(|own| own.at == at)
}

fn takes_a_newer_change(sync: &Operation) -> bool {
    !sync.request.pinned && sync.attempted() > sync.aimed_at
}

/// A sync that names no revision applies a change that came after the set had let it start.
fn rides_along(case: &Case) -> bool {
    match case.violation.rule {
        Rule::Order => {
            let is_late =
                |sync: &Operation| takes_a_newer_change(sync) || !sync.request.pinned && case.is_overtaken();
            case.is_named() && case.sync().is_some_and(is_late)
        }
        Rule::MaxUpdate => is_called_healthy(case) && running(case).is_some_and(takes_a_newer_change),
        _ => false,
    }
}

/// The suspect is Healthy with the change before. A pass of the set that began before the suspect's refresh sees the
/// same, and then the next pass takes Healthy back.
fn is_not_refreshed(case: &Case) -> bool {
    let (app, due) = (case.app, case.generation_due());
    let is_taken_back = || {
        let lines = case.decision().start..case.evidence().end;
        case.past.transitions(case.name(), lines).first().is_some_and(|next| next.to == Some(&Claim::Waiting))
    };
    case.is(Rule::Order)
        && is_called_healthy(case)
        && app.view.is_compared()
        && app.operations.iter().all(|own| own.attempted() < due)
        && (app.compared < due || is_taken_back())
}

/// The set calls the suspect Healthy, as it is Synced and Healthy with the change, and asks nothing of its sync.
fn is_taken_for_done(case: &Case) -> bool {
    let is_tried = case.app.operations.last().is_some_and(|last| last.attempted() >= case.generation_due());
    (case.is(Rule::Order) && is_tried
        || case.is(Rule::MaxUpdate) && !running(case).is_some_and(takes_a_newer_change))
        && is_called_healthy(case)
        && is_well(&case.app.view)
}

fn is_well(view: &Application) -> bool {
    view.sync == SyncStatus::Synced && view.health == Health::Healthy
}

fn has_failed_a_hook(case: &Case) -> bool {
    let last = case.app.last_ended().and_then(|last| last.sync_results.last());
    case.app.last_sync_failed() && last.is_some_and(|result| !result.failed.is_empty())
}

fn awaits_a_hook(case: &Case) -> bool {
    let is_hook = |key: &Key| case.whole.objects.writes(key).iter().any(|write| write.marks.hook.is_some());
    let has_hook = |sync: &Operation| sync.sync_results.iter().flat_map(|result| &result.keys).any(is_hook);
    !has_failed_a_hook(case) && running(case).is_some_and(has_hook)
}

/// The set knows that the suspect is not done, but the step just before the named application's is.
fn is_hidden_by_a_later_step(case: &Case) -> bool {
    let claims = case.claims_at_decision();
    let is_healthy = |name: &String| case.past.claims(name, case.decision()).contains(&&Claim::Healthy);
    case.is(Rule::Order)
        && !case.is_named()
        && !claims.is_empty()
        && !claims.contains(&&Claim::Healthy)
        && case.place().is_some_and(|(plan, step)| {
            let before = plan.steps[..step].iter().rfind(|step| !step.applications.is_empty());
            before.is_some_and(|before| before.applications.iter().all(is_healthy))
        })
}

/// The children of earlier waves that the parent had made, as they were at the cited write.
fn children<'a>(case: &Case<'a>) -> Vec<&'a Application> {
    let written = case.violation.lines.iter().find_map(|line| match &case.history.record(*line)?.event {
        Event::Object(object) => Some((*line, object.marks.wave)),
        _ => None,
    });
    let Some((line, wave)) = written else { return Vec::new() };
    let is_earlier = |key: &&Key| case.whole.objects.writes(key).iter().any(|write| write.marks.wave < wave);
    let keys = case.app.keys.iter().filter(|key| key.is_argocd("Application")).filter(is_earlier);
    keys.filter_map(|key| case.past.view_at(key.name(), line)).collect()
}
