//! Hooks that have not run as git now has them. A hook is no part of a comparison, so its change starts no sync.

use crate::history::{Manifest, SyncPhase};
use crate::trace::{ApplicationHistory, Output, Trace};

pub fn of(trace: &Trace) -> Vec<String> {
    let mut notes = Vec::new();
    for app in trace.live_applications().filter(|app| needs_no_sync(trace, app)) {
        let Some((_, output)) = trace.desired_at(app, trace.now) else { continue };
        for hook in output.manifests().filter(|manifest| runs_in_every_sync(manifest)) {
            let since = match last_run(trace, app, hook) {
                Some(then) if then.manifests().any(|run| run == hook) => continue,
                Some(_) => "has not run since it changed",
                None => "has never run",
            };
            notes.push(format!(
                "{} is in sync with {}, but its {} hook {}/{} {since}.",
                trace.name_of(app),
                trace.label_of(app, app.newest()),
                hook.marks.hook.as_deref().unwrap_or_default(),
                hook.kind,
                hook.name,
            ));
        }
    }
    notes.sort_unstable();
    notes.dedup();
    notes
}

/// Any other application shows that it is behind, and its next sync will run the hooks.
fn needs_no_sync(trace: &Trace, app: &ApplicationHistory) -> bool {
    app.view.is_compared()
        && app.compared == app.newest()
        && app.pending().is_none()
        && !app.view.deleting
        && app.view.out_of_sync().all(|resource| trace.excuses().of(app, resource).is_some())
}

fn runs_in_every_sync(manifest: &Manifest) -> bool {
    manifest.marks.hook.as_ref().is_some_and(|hook| hook != "crd-install")
        && manifest.marks.phases().iter().any(|phase| *phase != SyncPhase::SyncFail)
}

/// What was rendered for the last sync that ran a hook of this kind and name.
fn last_run<'a>(trace: &'a Trace, app: &'a ApplicationHistory, hook: &Manifest) -> Option<&'a Output> {
    app.operations.iter().rev().find_map(|operation| {
        let writes = operation.applied_writes(&trace.objects);
        let written = writes.iter().rfind(|applied| !applied.write.deletes && hook.makes(applied.key));
        // The watch of any other kind may have missed the hook, so the sync's own word has to do.
        let reported = operation.sync_results.last().filter(|result| {
            !operation.request.partial
                && result.keys.iter().any(|key| hook.makes(key) && !key.is_always_watched(&trace.header.id))
        });
        written.map(|applied| applied.sync_result).or(reported)?.output.as_deref()
    })
}
