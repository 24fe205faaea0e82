//! A deletion never ends, goes in the wrong order, or skips its hook.

use crate::faults::prelude::*;

/// Whether its deletion does not end, and it still has a finalizer that `fits`.
pub fn is_held_by(case: &Case, fits: impl Fn(&str) -> bool) -> bool {
    let live = case.then.objects.live(&case.then.key_of(case.app));
    case.breaks(DELETION_ENDS) && live.is_some_and(|app| app.finalizers.iter().any(|name| fits(name)))
}

/// For a deletion out of order, what the scenario had last done to the set. Unless it was deleted, its generator
/// dropped the application.
pub fn last_edit_of_its_set(case: &Case) -> Option<Verb> {
    let set = case.then.argocd_key("ApplicationSet", case.app.view.set.as_ref()?);
    let (_, _, verb) = case.then.objects.edits.iter().rfind(|(_, key, _)| *key == set)?;
    case.breaks(IN_REVERSE).then_some(*verb)
}

/// Each version of an object in the whole run.
pub fn versions<'a>(case: &Case<'a>, key: &Key) -> impl Iterator<Item = &'a Object> {
    case.history.records.iter().filter_map(move |(_, record)| match &record.event {
        Event::Object(object) if object.key == *key => Some(object),
        _ => None,
    })
}

/// Argo CD gives an application such a finalizer once it has recognised a deletion hook.
pub fn has_hook_finalizer(app: &Object) -> bool {
    Finalizer::DeletionHook.is_among(&app.finalizers)
}
