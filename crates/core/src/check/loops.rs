//! `loop`: once nothing new comes in, the controllers come to rest.

use super::findings::Findings;
use super::violation::{AUTO_SYNC, Promise, seconds};
use crate::history::{Basis, Rule};
use crate::trace::{ApplicationHistory, Repeated, Repetition, Trace};

pub const SYNCS_END: Promise = Promise {
    id: "syncs-stop",
    rule: Rule::Loop,
    basis: Basis::Intent,
    source: AUTO_SYNC,
    should: "One change is not synced again and again. Only its retry policy repeats a sync that has failed.",
};

pub const RESTS: Promise = Promise {
    id: "comes-to-rest",
    rule: Rule::Loop,
    basis: Basis::Intent,
    source: "https://github.com/argoproj/argo-cd/issues/27577",
    should: "While nothing new comes in, no status flips and no object is rewritten for ever.",
};

/// Judged whenever the cluster has settled.
pub fn check(trace: &Trace, findings: &mut Findings) {
    findings.count(Rule::Loop, trace.live_applications().count());
    let mut blamed = Vec::new();
    let repetitions = trace.repetitions();
    let is_resynced = |app: &&ApplicationHistory| {
        repetitions.iter().any(|repetition| repetition.what == Repeated::Syncs(app.view.name.clone()))
    };
    for Repetition { what, count, first, last, .. } in
        repetitions.iter().filter(|repetition| repetition.is_loop).cloned()
    {
        let app = match &what {
            Repeated::Syncs(name) | Repeated::Claim(name) | Repeated::Status(name) => {
                trace.applications.get(name)
            }
            // A parent that is synced again and again rewrites its child, which is one loop and not two.
            Repeated::Writes(key) if key.is_argocd("Application") => {
                trace.owners(key).find(is_resynced).or(trace.applications.get(key.name()))
            }
            Repeated::Writes(key) => trace.owners(key).next(),
        };
        // Syncs come first, and explain the flips and writes that go with them.
        let Some(app) = app.filter(|app| !blamed.contains(&&app.view.name)) else { continue };
        blamed.push(&app.view.name);
        let name = trace.name_of(app);
        let (promise, deed) = match &what {
            Repeated::Syncs(_) => {
                (SYNCS_END, format!("{name} is synced with {}", trace.label_of(app, app.newest())))
            }
            Repeated::Claim(_) => (RESTS, format!("the set changes the status that it gives {name}")),
            Repeated::Status(_) => (RESTS, format!("the sync status or health of {name} flips")),
            Repeated::Writes(key) => {
                (RESTS, format!("{}/{} is rewritten", key.kind(), trace.header.short(key.name())))
            }
        };
        let span = seconds(last.t.saturating_sub(first.t));
        let cause = if matches!(what, Repeated::Syncs(_)) { outcome(trace, app) } else { String::new() };
        let message =
            format!("{deed} {count} times in {span}, with nothing new to act on, and that goes on{cause}");
        findings.violations.push(promise.broken(Some(name), message, &[first, last, trace.now]));
    }
}

fn outcome(trace: &Trace, app: &ApplicationHistory) -> String {
    let applied = app.last_ended().and_then(|last| last.sync_results.last()).map(|result| result.generation);
    match app.view.out_of_sync().next() {
        _ if app.last_sync_failed() => "; the syncs fail".to_owned(),
        _ if let Some(older) = applied.filter(|generation| (1..app.newest()).contains(generation)) => {
            format!("; the syncs apply {} instead", trace.label_of(app, older))
        }
        Some(resource) => format!("; {} stays OutOfSync", resource.key),
        None => String::new(),
    }
}

/// Whether the application is synced again and again. `progress` must then not say that it gets no sync.
pub fn has_endless_syncs(repetitions: &[Repetition], app: &ApplicationHistory) -> bool {
    repetitions.iter().any(|repetition| {
        repetition.is_loop && matches!(&repetition.what, Repeated::Syncs(name) if *name == app.view.name)
    })
}
