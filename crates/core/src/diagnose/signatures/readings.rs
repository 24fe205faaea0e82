//! Faults that show mainly in what an `expect` reads.

use super::{Case, Signature, signature};
use crate::check::hooks::completeness::RUNS_HOOKS;
use crate::history::{Claim, Event, Manifest, Phase, Resource, SyncStatus};
use crate::reference::{Access, Initiator};
use crate::trace::{Excuse, Operation, Origin};

pub const ALL: &[Signature] = &[
    signature("broken-source-shows-healthy", |case| {
        case.read("`health`").is_some_and(|got| got == "Healthy")
            && case.app.view.sync == SyncStatus::Unknown
            && case.has_condition("ComparisonError")
    }),
    signature("cli-fails-on-kept-resource", |case| {
        has_failed_saying(case, "require pruning") && kept(case).next().is_some()
    }),
    signature("kept-resource-requires-pruning", |case| {
        case.read("requiresPruning").is_some_and(|got| *got == true)
            && kept(case).any(|own| own.requires_pruning)
    }),
    signature("parked-sync-blocks-manual-sync", |case| {
        has_failed_saying(case, "another operation is already in progress")
            && case.app.pending().is_some_and(|sync| sync.origin == Origin::Rollout)
            && case.then.access(case.app, Initiator::Automated, case.then.now) == Access::Shut
    }),
    signature("generated-hook-names-collide", has_twin_hooks),
    signature("post-selector-ignores-values", |case| {
        let set = case.app.view.set.as_ref().and_then(|name| case.then.sets.get(name));
        case.read("`exists`").is_some_and(|got| *got == true)
            && set.is_some_and(|set| set.selector_keys.iter().any(|key| key.starts_with("values.")))
    }),
    signature("sync-repeated-while-pending", is_repeated_while_pending),
];

/// Whether the `expect` is of the exit code of an `argocd` command whose output has `words`.
fn has_failed_saying(case: &Case, words: &str) -> bool {
    let mut earlier = case.history.records.iter().rev().skip_while(|(line, _)| *line > case.then.now.line);
    let output = earlier.find_map(|(_, record)| match &record.event {
        Event::Cli { output, .. } => Some(output),
        _ => None,
    });
    case.read("the exit code").is_some() && output.is_some_and(|output| output.contains(words))
}

fn kept<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Resource> {
    case.app
        .view
        .resources
        .iter()
        .filter(|own| case.then.excuses().of(case.app, own) == Some(Excuse::KeptSurplus))
}

/// Two hooks have one `generateName`, and the sync failed on the name that it made from it, or ran one for both.
fn has_twin_hooks(case: &Case) -> bool {
    let hooks =
        Vec::from_iter(case.app.output.iter().flat_map(|own| own.manifests()).filter(|own| own.generated));
    let has_twin = |hook: &Manifest| hook.count_twins(hooks.iter().copied()) > 1;
    if case.breaks(RUNS_HOOKS) {
        let made =
            |hook: &Manifest| case.app.view.results().iter().filter(|own| hook.makes(&own.key)).count();
        return hooks.iter().any(|hook| has_twin(hook) && made(hook) == 1);
    }
    // The twins are applied at once and share one result. If the success is written last, only the message names the failure.
    let failure = case.app.view.state.as_ref().filter(|state| state.phase == Phase::Failed);
    let is_blamed = |name: &str| failure.is_some_and(|state| state.message.contains(name));
    let mut failed =
        case.app.view.results().iter().filter(|result| result.has_failed() || is_blamed(result.key.name()));
    case.read("`lastSync`").is_some()
        && failed.any(|result| hooks.iter().any(|hook| hook.makes(&result.key) && has_twin(hook)))
}

/// The set called the application Pending all through one sync, and so asked for another of the same change.
fn is_repeated_while_pending(case: &Case) -> bool {
    let is_repeat = |[first, second]: &[Operation; 2]| {
        let claims = case.past.claims(case.name(), first.last_seen().line..second.at.line);
        [first, second]
            .iter()
            .all(|own| own.origin == Origin::Rollout && own.attempted() == case.app.newest())
            && claims == [&Claim::Pending]
    };
    (case.read("`hookRuns`").is_some() || case.read("`syncs`").is_some())
        && !case.app.is_looping()
        && case.app.operations.array_windows().any(is_repeat)
}
