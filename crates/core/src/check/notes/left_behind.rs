//! Objects that Argo CD made, that are still there, and that no application owns any more.

use crate::check::accounting::{Cause, Entry, Ledger};
use crate::history::{Key, Object, ResultCode};
use crate::trace::{ApplicationHistory, Trace};

pub fn of(ledger: &Ledger) -> Vec<String> {
    let trace = ledger.trace;
    let note = |entries: &[Entry]| {
        let object = trace.objects.live(entries.first()?.key).filter(|object| !object.deleting)?;
        let maker = maker(entries)?;
        let is_owned =
            entries[0].owners.iter().any(|owner| owns(trace, owner, object)) || is_in_use(trace, &object.key);
        let (name, key) = (trace.name_of(maker), &object.key);
        let why = match maker.exists {
            false => "has been deleted",
            true if maker.view.remote != key.is_remote() => "now deploys to another cluster",
            true => "no longer tracks it",
        };
        (!is_owned)
            .then(|| format!("{key} is left behind, and no application owns it: {name} made it, and {why}."))
    };
    ledger.entries.chunk_by(|one, other| one.key == other.key).filter_map(note).collect()
}

/// The last application to apply the object since it was last deleted.
fn maker<'a>(entries: &[Entry<'a>]) -> Option<&'a ApplicationHistory> {
    let Entry { key, owners, .. } = entries.first()?;
    let deleted_rv = entries.iter().rfind(|entry| entry.write.deletes).map_or(0, |entry| entry.write.rv);
    let mut since = entries.iter().rev().take_while(|entry| entry.write.rv > deleted_rv);
    let writer = since.find_map(|entry| match entry.cause {
        Cause::Sync(app, ..) => Some(app),
        Cause::Deletion => owners.first().copied(),
        _ => None,
    });
    // A watch that began late may have missed the sync's own write.
    let has_reported = |app: &&ApplicationHistory| {
        let results = app.operations.iter().flat_map(|operation| &operation.sync_results);
        let mut applied = results
            .filter(|result| result.rv > deleted_rv)
            .flat_map(|result| result.keys_with(ResultCode::Synced));
        applied.any(|listed| listed == *key || listed.without_namespace() == **key)
    };
    writer.or_else(|| owners.iter().copied().find(has_reported))
}

fn owns(trace: &Trace, app: &ApplicationHistory, object: &Object) -> bool {
    let (view, key) = (&app.view, &object.key);
    // Argo CD lists no hooks, and its list says nothing while it cannot compare the application.
    let is_declared_hook = object.marks.hook.is_some()
        && trace
            .desired_at(app, trace.now)
            .is_none_or(|(_, output)| output.manifests().any(|hook| hook.makes(key)));
    let is_unlisted = is_declared_hook || !view.is_compared() || view.deleting;
    app.exists
        && view.remote == key.is_remote()
        && (is_unlisted
            || view.resources.iter().any(|resource| resource.key == *key)
            || trace.declaration(app, key, trace.now).is_some())
}

/// No application lists a namespace that `CreateNamespace` made.
fn is_in_use(trace: &Trace, key: &Key) -> bool {
    let uses = |app: &ApplicationHistory| {
        app.view.remote == key.is_remote()
            && (app.view.namespace == key.name()
                || app.view.resources.iter().any(|resource| resource.key.namespace() == key.name()))
    };
    key.kind() == "Namespace" && trace.live_applications().any(uses)
}
