//! A deletion never ends, goes in the wrong order, or skips its hook.

use super::{Case, Signature, signature};
use crate::check::hooks::deletion::RUNS_LAST;
use crate::check::termination::{DELETION_ENDS, IN_REVERSE};
use crate::history::{Event, Object, Verb, Work};
use crate::trace::Life;

/// Kubernetes allows no longer value in a label.
const LABEL_LENGTH: usize = 63;

pub const ALL: &[Signature] = &[
    signature("running-sync-blocks-deletion", |case| {
        let has_begun = |key| case.then.objects.live(key).is_none_or(|object| object.deleting);
        let is_older = case
            .app
            .pending()
            .zip(case.app.deletions.last())
            .is_some_and(|(sync, (from, _))| sync.rv < *from);
        case.breaks(DELETION_ENDS)
            && is_older
            && !case.app.view.results().iter().any(|own| has_begun(&own.key))
    }),
    signature("removed-project-blocks-deletion", |case| {
        let project = case.then.objects.life(&case.then.argocd_key("AppProject", &case.app.view.project));
        case.breaks(DELETION_ENDS)
            && project.is_some_and(|life| life.now.is_none())
            && case.has_condition("DeletionError")
    }),
    signature("removed-cluster-blocks-deletion", |case| {
        is_held_by(case, "post-delete-finalizer") && case.has_condition("unable to find destination server")
    }),
    signature("long-name-blocks-deletion", |case| {
        is_held_by(case, "-delete-finalizer")
            && case.name().len() > LABEL_LENGTH
            && case.has_condition("must be no more than 63")
    }),
    signature("hook-finalizer-blocks-deletion", |case| {
        let is_held = |hook: &Object| {
            hook.deleting && hook.finalizers.iter().any(|own| own.ends_with("/hook-finalizer"))
        };
        let mut objects = case.app.keys.iter().filter_map(|key| case.then.objects.live(key));
        case.breaks(DELETION_ENDS) && case.app.pending().is_none() && objects.any(is_held)
    }),
    signature("set-deletion-ignores-reverse-order", |case| last_edit_of_its_set(case) == Some(Verb::Delete)),
    signature("dropped-applications-ignore-reverse-order", |case| {
        matches!(last_edit_of_its_set(case), Some(Verb::Apply | Verb::Patch))
    }),
    signature("removed-source-skips-delete-hook", |case| {
        case.breaks(RUNS_LAST) && case.has_condition("ComparisonError")
    }),
    signature("two-phase-hook-skips-deletion", |case| {
        let mut hooks = case
            .app
            .output
            .iter()
            .flat_map(|output| output.manifests())
            .filter(|own| own.marks.is_deletion_hook());
        case.breaks(RUNS_LAST)
            && hooks.any(|own| !own.marks.phases().is_empty())
            && !has_had_hook_finalizer(case)
    }),
    signature("deletion-outruns-its-hook", |case| {
        let gone = case.then.objects.life(&case.then.key_of(case.app)).and_then(|life| life.gone.last());
        let is_unfinished = |life: &Life| {
            let run = life.writes.iter().rfind(|write| write.marks.is_deletion_hook() && !write.deletes);
            let is_work = life.now.as_ref().is_none_or(|hook| hook.work == Some(Work::Pending));
            run.zip(gone).is_some_and(|(run, gone)| {
                is_work && life.ready_from(run.rv).is_none_or(|ready| ready > *gone)
            })
        };
        case.read("`exists`").is_some_and(|got| *got == false)
            && case.then.objects.lives().any(|(_, life)| is_unfinished(life))
    }),
];

fn is_held_by(case: &Case, finalizer: &str) -> bool {
    let live = case.then.objects.live(&case.then.key_of(case.app));
    case.breaks(DELETION_ENDS)
        && live.is_some_and(|app| app.finalizers.iter().any(|own| own.contains(finalizer)))
}

/// Argo CD gives an application a finalizer once it has recognised a deletion hook.
fn has_had_hook_finalizer(case: &Case) -> bool {
    case.history.records.iter().any(|(_, record)| {
        matches!(&record.event, Event::Object(own)
            if own.key.name() == case.name() && own.finalizers.iter().any(|own| own.contains("-delete-finalizer")))
    })
}

/// For a deletion out of order, what the scenario had last done to the set. Unless it was deleted, its generator dropped the application.
fn last_edit_of_its_set(case: &Case) -> Option<Verb> {
    let set = case.then.argocd_key("ApplicationSet", case.app.view.set.as_ref()?);
    let (_, _, verb) = case.then.objects.edits.iter().rfind(|(_, key, _)| *key == set)?;
    case.breaks(IN_REVERSE).then_some(*verb)
}
