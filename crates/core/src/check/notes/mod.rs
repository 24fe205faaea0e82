//! What a run left undone though no rule forbids it. A note is a sentence, and changes no verdict.

mod child_order;
mod destroyed;
mod left_behind;
mod unrun_hooks;

use super::accounting::Ledger;
use super::{Violation, causes};
use crate::quote;
use crate::trace::{ApplicationHistory, Trace};

/// A large run can have the same note for each of its applications.
const MOST_OF_A_KIND: usize = 20;

/// For a run that has ended with the cluster settled.
pub fn of(ledger: &Ledger, violations: &[Violation]) -> Vec<String> {
    let trace = ledger.trace;
    // Format 1 knows only what files declare, which may be more than is rendered.
    if trace.header.format == 1 {
        return Vec::new();
    }
    let kinds = [
        destroyed::of(trace),
        unended(trace, violations),
        left_behind::of(ledger),
        unrun_hooks::of(trace),
        child_order::of(trace, violations),
        idle(trace),
    ];
    kinds.into_iter().flat_map(shortened).collect()
}

fn shortened(mut notes: Vec<String>) -> Vec<String> {
    if notes.len() > MOST_OF_A_KIND {
        let more = notes.drain(MOST_OF_A_KIND - 1..).count();
        notes.push(format!("There are {more} more notes like the last."));
    }
    notes
}

/// The syncs that have a cause to wait, and still do.
fn unended(trace: &Trace, violations: &[Violation]) -> Vec<String> {
    let note = |app: &ApplicationHistory| {
        let (name, sync, state) = (trace.name_of(app), app.pending()?, app.view.state.as_ref()?);
        let is_blamed = violations.iter().any(|violation| violation.application.as_deref() == Some(name));
        let kept_out = (sync.attempted() < app.newest())
            .then(|| format!(", and keeps {} out", trace.label_of(app, app.newest())));
        (!is_blamed && !state.has_ended()).then(|| {
            format!(
                "The sync of {name} has not ended{}: {}",
                kept_out.unwrap_or_default(),
                quote::brief(&state.message)
            )
        })
    };
    trace.live_applications().filter_map(note).collect()
}

/// The applications and sets for which Argo CD did nothing, so that no rule had anything to judge.
fn idle(trace: &Trace) -> Vec<String> {
    let skipped = trace.live_applications().filter(|app| app.view.skips_reconcile);
    let skipped =
        skipped.map(|app| format!("{} has skip-reconcile, so Argo CD leaves it alone.", trace.name_of(app)));
    let empty = trace.strategies.keys().filter(|_| trace.applications.is_empty()).map(|set| {
        format!("The set {} never had an application{}.", trace.header.short(set), causes::of_set(trace, set))
    });
    skipped.chain(empty).collect()
}
