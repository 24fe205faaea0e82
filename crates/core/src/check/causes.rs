//! What the objects themselves say of why something stands still. Each text is empty, or starts with a semicolon.

use rollcheck_argocd::{Condition, Finalizer};

use crate::history::{Key, Object};
use crate::quote;
use crate::trace::{ApplicationHistory, Trace};

/// The error of the set with this name.
pub fn of_set(trace: &Trace, name: &str) -> String {
    let error = trace.error_of_set(name);
    let quoted =
        error.map(|error| format!("; the set {} says: {}", trace.header.short(name), quote::brief(error)));
    quoted.unwrap_or_default()
}

/// The errors of an application and of its set.
pub fn of_application(trace: &Trace, app: &ApplicationHistory) -> String {
    let of_set = app.view.set.as_ref().map(|set| of_set(trace, set));
    let errors = app.view.conditions.iter().filter(|condition| Condition::split(condition).0.is_error());
    let errors =
        errors.map(|error| format!("; Argo CD says of {}: {}", trace.name_of(app), quote::brief(error)));
    errors.chain(of_set).collect()
}

/// For an application or a set that does not go: its errors, and what holds the things that it waits for.
pub fn of_deletion(trace: &Trace, key: &Key) -> String {
    if key.is_argocd("ApplicationSet") {
        let mut members = trace.live_applications().filter(|app| app.view.set.as_deref() == Some(key.name()));
        let held = members.find(|app| app.view.deleting).map(|app| of_deletion(trace, &trace.key_of(app)));
        return held.filter(|causes| !causes.is_empty()).unwrap_or_else(|| of_set(trace, key.name()));
    }
    let Some(app) = trace.applications.get(key.name()) else { return String::new() };
    let held = held_resource(trace, app).map(|object| format!("; it waits for {}", held(object)));
    of_application(trace, app) + &held.unwrap_or_default()
}

/// One of the application's objects that is deleted and stays. The garbage collector's finalizer says the least.
pub fn held_resource<'a>(trace: &'a Trace, app: &ApplicationHistory) -> Option<&'a Object> {
    let is_held = |object: &&Object| {
        object.deleting
            && object.key != trace.key_of(app)
            && trace.owners(&object.key).any(|owner| std::ptr::eq(owner, app))
    };
    let held = trace.objects.all_live().filter(is_held);
    held.min_by_key(|object| {
        object.finalizers.iter().all(|name| Finalizer::of(name) == Finalizer::Foreground)
    })
}

/// An object that is deleted and stays, with its finalizers.
pub fn held(object: &Object) -> String {
    match object.finalizers.join(", ").as_str() {
        "" => format!("{}, which is being deleted", object.key),
        finalizers => format!("{}, which is deleted but held by {finalizers}", object.key),
    }
}
