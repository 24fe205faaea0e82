//! `hooks`: a sync runs its hooks, in their phases and waves, and applies all that its change altered.

mod cleanup;
pub(crate) mod completeness;
pub(crate) mod deletion;
mod prunes;
pub(crate) mod sequence;

pub use cleanup::check_leftovers;

use super::findings::Findings;
use crate::history::{Key, Manifest};
use crate::trace::{ApplicationHistory, End, Life, Operation, Origin, Output, SyncResult, Trace, Write};

/// A sync that has ended, with its last result.
struct EndedSync<'a> {
    trace: &'a Trace,
    app: &'a ApplicationHistory,
    operation: &'a Operation,
    result: &'a SyncResult,
    output: &'a Output,
    /// Every object of the run that has been a hook.
    hooks: &'a [(&'a Key, &'a Life)],
}

/// A hook's object, with a sync's last write to it.
struct Creation<'a> {
    key: &'a Key,
    life: &'a Life,
    write: &'a Write,
}

pub fn check(trace: &Trace, findings: &mut Findings) {
    // Format 1 knows only what files declare, which may be more than is rendered.
    if trace.header.format == 1 {
        return;
    }
    let is_hook = |life: &Life| life.writes.iter().any(|write| write.marks.hook.is_some());
    let hooks = Vec::from_iter(trace.objects.lives().filter(|(_, life)| is_hook(life)));
    for app in trace.applications.values() {
        deletion::check(trace, app, &hooks, findings);
        let mut delivered: Option<&SyncResult> = None;
        for (index, operation) in app.operations.iter().enumerate() {
            sequence::check(trace, app, operation, findings);
            prunes::check(trace, app, operation, findings);
            let end = ending(app, operation);
            let last = operation.sync_results.last().filter(|_| !matches!(end, None | Some(End::Withdrawn)));
            let Some((result, output)) = last.and_then(|last| Some((last, last.output.as_deref()?))) else {
                continue;
            };
            let request = &operation.request;
            let is_by_choice =
                operation.origin == Origin::Scenario && (request.partial || request.skips_hooks);
            if is_by_choice || operation.names_revision {
                if end == Some(End::Succeeded)
                    && !request.partial
                    && delivered.is_none_or(|before| before.generation < result.generation)
                {
                    delivered = Some(result);
                }
                continue;
            }
            let sync = EndedSync { trace, app, operation, result, output, hooks: &hooks };
            if end == Some(End::Failed) {
                completeness::check_failure(&sync, findings);
            } else if delivered.map_or(0, |before| before.generation) < result.generation {
                let next = app.operations.get(index + 1).map_or(u64::MAX, |next| next.rv);
                completeness::check_success(&sync, delivered.replace(result), next, findings);
            }
        }
    }
}

/// How a sync ended. One that is backing off counts as failed, since a run may not wait for its retries.
fn ending(app: &ApplicationHistory, operation: &Operation) -> Option<End> {
    operation.end.or(app.view.is_retry_due().then_some(End::Failed))
}

impl<'a> EndedSync<'a> {
    /// The objects that a hook's manifest has made, in this sync or another.
    fn objects_of(
        &self,
        hook: &'a Manifest,
    ) -> impl Iterator<Item = &'a (&'a Key, &'a Life)> + Clone + use<'a> {
        let settings =
            self.app.settings_until(self.operation.rv).last().map_or(&self.app.view, |then| &then.view);
        self.hooks.iter().filter(move |(key, _)| {
            let is_placed =
                !hook.namespace.is_empty() || ["", &settings.namespace].contains(&key.namespace());
            hook.makes(key) && is_placed && key.is_remote() == settings.remote
        })
    }

    /// One for each object that this sync made of the hook.
    fn creations_of(&self, hook: &'a Manifest) -> impl Iterator<Item = Creation<'a>> + use<'a> {
        let during = self.operation.rv..self.result.rv;
        self.objects_of(hook).filter_map(move |&(key, life)| {
            let writes = life.writes.iter().filter(|write| !write.deletes && during.contains(&write.rv));
            Some(Creation { key, life, write: writes.max_by_key(|write| write.rv)? })
        })
    }
}
