//! Checks the recorded renderings against what Argo CD did. If they disagree, the generations may be wrong.

use super::{Cause, Ledger};
use crate::history::{Event, History};
use crate::trace::{Origin, Trace};

pub fn contradicted(history: &History, ledger: &Ledger) -> Option<String> {
    unrendered(history, ledger.trace).or_else(|| unforeseen_write(ledger))
}

fn unrendered(history: &History, trace: &Trace) -> Option<String> {
    history.records.iter().find_map(|(line, record)| {
        let Event::Application(view) = &record.event else { return None };
        let is_compared = view.is_compared() && view.is_specified_as(&view.compared);
        let commit = trace.repository.commits.read_at(&view.sources, &view.compared.commits);
        (is_compared && trace.repository.output(view, commit).is_none_or(|output| output.failed)).then(|| {
            format!(
                "Argo CD compared {} at line {line}, but the history has no rendering of it, so what touches it is not \
                 known; its sources may need credentials or settings that rollcheck does not pass to the repo server",
                trace.name_of_view(view)
            )
        })
    })
}

/// Finds an object that two syncs in a row wrote, at two commits that are recorded as rendering the same.
fn unforeseen_write(ledger: &Ledger) -> Option<String> {
    ledger.entries.array_windows().find_map(|[before, after]| {
        let (Cause::Sync(one, _, old), Cause::Sync(app, operation, new)) = (before.cause, after.cause) else {
            return None;
        };
        // A controller may have altered the object during the first sync, and the second only puts that right.
        let mut earlier = ledger.trace.objects.writes_between(after.key, 0, before.write.rv).iter();
        let is_update = before.key == after.key
            && !before.write.deletes
            && !after.write.deletes
            && earlier.all(|write| write.digest != after.write.digest);
        let is_own = std::ptr::eq(one, app)
            && operation.origin != Origin::Scenario
            && after.write.marks.hook.is_none();
        (is_update && is_own && old.generation == new.generation && old.commit < new.commit).then(|| {
            format!(
                "commit {} changed {} at line {}, though by the history it changes nothing that {} renders",
                ledger.trace.repository.name(new.commit).unwrap_or_default(),
                after.key,
                after.write.at.line,
                ledger.trace.name_of(app),
            )
        })
    })
}
