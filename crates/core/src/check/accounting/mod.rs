//! The further conditions for a `pass`: the history is whole, everything in it has a cause, and something was tested.

pub mod integrity;
mod ledger;
mod renderings;
mod reports;

pub use ledger::{Cause, Entry, Ledger};

use super::findings::Judged;
use super::rollout_syncs::RolloutSyncs;
use crate::history::{AT_REMOTE, Event, Health, History, Object, Resource, Rule, SyncStatus, Work};
use crate::spelling::did_you_mean;
use crate::trace::{ApplicationHistory, Origin, Trace};

/// A reason to doubt any verdict, a violation included.
pub fn unexplained(history: &History, ledger: &Ledger) -> Option<String> {
    misnamed(history, ledger.trace)
        .or_else(|| misspelt_path(history))
        .or_else(|| integrity::missing_object(ledger.trace))
        .or_else(|| reports::unseen_write(history, ledger.trace))
        .or_else(|| ledger.unplaced())
        .or_else(|| renderings::contradicted(history, ledger))
}

/// A reason why a violation could have gone unnoticed. It rules out only a `pass`.
pub fn unproven(
    history: &History,
    rollout_syncs: &RolloutSyncs,
    judged: &Judged,
    has_held: bool,
) -> Option<String> {
    let trace = rollout_syncs.trace;
    stray_sync(rollout_syncs)
        .or_else(|| idle_path(history))
        .or_else(|| reports::unwatched(trace))
        .or_else(|| unreadable_window(trace))
        .or_else(|| nothing_tested(history, trace, judged, has_held))
}

fn misnamed(history: &History, trace: &Trace) -> Option<String> {
    let (line, kind, name, known) = history.records.iter().find_map(|(line, record)| {
        let Event::Undeclared { kind, name } = &record.event else { return None };
        let live = trace.objects.lives().map(|(key, _)| (key.kind(), key.name()));
        let rendered = trace.applications.keys().flat_map(|name| trace.repository.ever_rendered(name));
        let known: Vec<_> = live.chain(rendered.map(|manifest| (&*manifest.kind, &*manifest.name))).collect();
        (!known.contains(&(kind, name.trim_end_matches(AT_REMOTE)))).then_some((line, kind, name, known))
    })?;
    let written = |(kind, name): (&str, &str)| match kind {
        "Application" => trace.header.short(name).to_owned(),
        _ => format!("{kind}/{}", name.replace(&trace.header.id, "${id}")),
    };
    let name = written((kind, name));
    let advice =
        did_you_mean(&name, known.into_iter().map(written)).unwrap_or("check its spelling".to_owned());
    Some(format!(
        "a step names `{name}` (line {line}), which never existed and is declared nowhere; {advice}"
    ))
}

fn misspelt_path(history: &History) -> Option<String> {
    history.records.iter().find_map(|(_, record)| match &record.event {
        Event::NeverMatched { probe, slip: Some(key) } => {
            Some(format!("{probe} never matched anything; did you mean `{key}`?"))
        }
        _ => None,
    })
}

/// A field may be missing through Argo CD's fault, so this puts no violation in doubt.
fn idle_path(history: &History) -> Option<String> {
    history.records.iter().find_map(|(_, record)| match &record.event {
        Event::NeverMatched { probe, .. } => Some(format!(
            "{probe} never matched anything; check its spelling, or want `null` if it may be absent"
        )),
        _ => None,
    })
}

fn stray_sync(rollout_syncs: &RolloutSyncs) -> Option<String> {
    let trace = rollout_syncs.trace;
    let syncs = trace
        .applications
        .values()
        .flat_map(|app| app.operations.iter().map(move |operation| (app, operation)));
    let strays = syncs.filter(|(app, operation)| match operation.origin {
        Origin::Unknown => true,
        Origin::Rollout => rollout_syncs.place(app, operation).is_none(),
        Origin::Scenario | Origin::AutoSync => false,
    });
    let (app, operation) = strays.min_by_key(|(_, operation)| operation.at)?;
    Some(format!(
        "the sync of {} at line {} (user {:?}) was asked for by no step of the scenario, by no rollout that it is \
         part of, and not by auto-sync",
        trace.name_of(app),
        operation.at.line,
        operation.request.username,
    ))
}

fn unreadable_window(trace: &Trace) -> Option<String> {
    trace.applications.values().find_map(|app| {
        let mut applied_writes =
            app.operations.iter().flat_map(|operation| operation.applied_writes(&trace.objects));
        let applied = applied_writes.find(|applied| {
            let then = app.settings_until(applied.write.rv).last();
            let mut windows =
                then.into_iter().flat_map(|then| trace.projects.windows(&then.view, applied.write.made_by));
            windows.any(|window| window.unreadable_field().is_some())
        })?;
        Some(format!(
            "{} was written at line {} under a sync window that cannot be read; \
             check its kind, schedule, duration and time zone",
            applied.key, applied.write.at.line
        ))
    })
}

/// Whether a set has an application that needs a sync, and so is being kept waiting.
pub fn holds_an_application(trace: &Trace) -> bool {
    trace.live_applications().any(|app| app.view.sync == SyncStatus::OutOfSync && app.view.set.is_some())
}

/// A rollout rightly waits for an application that Argo CD has not compared, or that is not healthy. So at a
/// standstill, no rule would notice that Argo CD has stopped looking at one.
pub fn overlooked(trace: &Trace) -> Option<String> {
    let is_ready = |resource: &Resource| {
        let is_plain = |object: &&Object| !object.deleting && !trace.has_own_health_check(&object.key);
        let work = trace.objects.live(&resource.key).filter(is_plain).map(|object| object.work);
        work == Some(Some(Work::Ready))
            || work == Some(None) && matches!(resource.key.kind(), "ConfigMap" | "Secret")
    };
    let is_followed =
        |app: &&ApplicationHistory| !app.view.deleting && !app.view.skips_reconcile && app.view.is_compared();
    trace.live_applications().filter(is_followed).find_map(|app| {
        let (name, line) = (trace.name_of(app), trace.now.line);
        if app.compared < app.newest() {
            Some(format!(
                "{name} has been refreshed, yet at line {line} it is not compared with {}",
                trace.label_of(app, app.newest())
            ))
        } else {
            let is_stale = app.view.health == Health::Progressing && app.view.resources.iter().all(is_ready);
            is_stale.then(|| {
                format!("{name} stays Progressing at line {line}, though all of its resources are ready")
            })
        }
    })
}

fn nothing_tested(history: &History, trace: &Trace, judged: &Judged, has_held: bool) -> Option<String> {
    let is_rolling = |event: &Event| matches!(event, Event::Set(set) if !set.strategy.steps.is_empty());
    let is_rollout = history.records.iter().any(|(_, record)| is_rolling(&record.event));
    let members = trace
        .applications
        .values()
        .filter(|app| app.settings.iter().any(|settings| settings.view.set.is_some()));
    let has_synced =
        members.flat_map(|app| &app.operations).any(|operation| !operation.sync_results.is_empty());
    // A fixture may be about Argo CD having nothing to do, if it says what it expects then.
    let is_idle = trace.applications.values().all(|app| app.view.skips_reconcile);
    if is_idle && judged.get(&Rule::Expect) > Some(&0) {
        None
    } else if trace.applications.is_empty() {
        Some("no application ever existed, so nothing was tested; check the set's generators".to_owned())
    } else {
        (is_rollout && !has_synced && !has_held).then(|| {
            "no application was ever synced or held back, so no rollout was tested; check their sources"
                .to_owned()
        })
    }
}
