//! A barrier round: Argo CD reconciles each application in step order, then each set.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_core::argocd::{HYDRATE, REFRESH, REFRESH_AGAIN, SET_REFRESH};
use rollcheck_core::history::{Controller, Event, Purpose};
use rollcheck_core::trace::Trace;
use serde_json::{Value, json};
use tokio::time::{interval, timeout};

use super::play::Player;
use super::{Error, if_found};

/// Argo CD occasionally loses a refresh and leaves the annotation in place, so we ask again after this long.
const ASK_AGAIN: Duration = Duration::from_secs(4);
/// A set that keeps rewriting its status never gets its annotation removed, so this many writes count as an answer.
const SET_WRITES: u64 = 3;
/// More than the controller writes to a set in one pass.
const PASS_WRITES: u64 = 8;
const REFRESHES_AT_ONCE: usize = 32;

impl Player<'_> {
    /// Skips a controller that would not answer. With one paused, the round proves nothing and is not logged.
    pub async fn barrier(&self, purpose: Purpose) -> Result<(), Error> {
        let is_whole = self.paused.is_empty();
        if is_whole {
            self.journal.log(Event::BarrierBegan { purpose });
        }
        if self.hears(Controller::Application) {
            let groups = self.to_refresh(is_whole && purpose == Purpose::Nudge);
            for group in groups {
                let refreshes =
                    stream::iter(group).map(|name| async move { self.refresh_application(&name).await });
                refreshes.buffer_unordered(REFRESHES_AT_ONCE).try_collect::<()>().await?;
            }
        }
        self.refresh_sets(SET_WRITES).await?;
        self.watches.catch_up().await?;
        if is_whole {
            self.journal.log(Event::BarrierEnded);
        }
        Ok(())
    }

    /// With `may_skip`, leaves out the applications for which a refresh would show nothing new.
    fn to_refresh(&self, may_skip: bool) -> Vec<Vec<String>> {
        let trace = &self.journal.state().trace;
        let mut groups = in_step_order(trace);
        // The history does not show whether a dry source has a commit that is yet to be hydrated.
        let dormant =
            if may_skip && !self.header.options.hydrates() { trace.dormant() } else { HashSet::new() };
        groups.iter_mut().for_each(|group| group.retain(|name| !dormant.contains(name.as_str())));
        groups
    }

    pub async fn refresh_application(&self, name: &str) -> Result<(), Error> {
        let is_generated =
            self.journal.state().trace.applications.get(name).is_some_and(|app| app.view.set.is_some());
        // Argo CD answers no refresh of an application that has skip-reconcile.
        let is_skipped = |trace: &Trace| {
            trace.applications.get(name).is_some_and(|app| app.exists && app.view.skips_reconcile)
        };
        if is_skipped(&self.journal.state().trace) {
            return Ok(());
        }
        let target = self.at_home("Application", name);
        let mut annotations = json!({REFRESH: "normal"});
        // As a webhook does. Before 3.5 the hydrator would not look at the dry source otherwise.
        let hydrates = self.header.options.hydrates();
        if hydrates {
            annotations[HYDRATE] = json!("normal");
        }
        loop {
            let asked = if_found(target.merge(&self.annotating(&annotations, is_generated)).await);
            let Some(rv) = asked.map_err(Error::refused(format!("refresh {name}")))? else { return Ok(()) };
            let answered = self.journal.until(|state| {
                is_skipped(&state.trace)
                    || state.last_seen.get(&target.key).is_some_and(|seen| {
                        let is_busy = seen.awaits_refresh || hydrates && seen.is_hydrating;
                        seen.rv >= rv && (seen.is_gone || !is_busy)
                    })
            });
            if !self.hears(Controller::Application) || timeout(ASK_AGAIN, answered).await.is_ok() {
                return Ok(());
            }
            // A hydration that is merely slow must not be followed by another, for ever.
            annotations = json!({REFRESH: "normal", REFRESH_AGAIN: self.journal.millis().to_string()});
        }
    }

    /// The API server spends much of each write on `managedFields`, and stops keeping them for an object that has had them
    /// cleared. Only a later server-side apply would miss them.
    fn annotating(&self, annotations: &Value, is_never_applied: bool) -> Value {
        let mut metadata = json!({"annotations": annotations});
        if is_never_applied && self.may_clear_managers {
            metadata["managedFields"] = json!([{}]);
        }
        json!({"metadata": metadata})
    }

    /// While polled, repeats the refreshes that someone else, such as the CLI, has requested and Argo CD has lost.
    pub async fn revive_refreshes(&self) -> Error {
        let mut waiting = HashSet::new();
        let mut ticks = interval(ASK_AGAIN);
        loop {
            ticks.tick().await;
            let before = std::mem::take(&mut waiting);
            for (key, seen) in &self.journal.state().last_seen {
                if key.is_argocd("Application") && seen.awaits_refresh && !seen.is_gone {
                    waiting.insert((key.name().to_owned(), seen.rv));
                }
            }
            for (name, _) in waiting.intersection(&before) {
                let again =
                    json!({"metadata": {"annotations": {REFRESH_AGAIN: self.journal.millis().to_string()}}});
                if let Err(cause) = if_found(self.at_home("Application", name).merge(&again).await) {
                    return Error::refused(format!("refresh {name}"))(cause);
                }
            }
        }
    }

    /// Waits until each set has had a whole pass that began after this call. A pass that is under way picks up the
    /// annotation when it writes the status, and so can answer the first refresh with the old spec.
    pub async fn await_fresh_pass(&self) -> Result<(), Error> {
        self.refresh_sets(PASS_WRITES).await?;
        self.refresh_sets(PASS_WRITES).await
    }

    async fn refresh_sets(&self, writes: u64) -> Result<(), Error> {
        if !self.hears(Controller::ApplicationSet) {
            return Ok(());
        }
        let names: Vec<String> = self.journal.state().trace.sets.keys().cloned().collect();
        try_join_all(names.iter().map(|name| self.refresh_set(name, writes))).await?;
        if let Some(live) = self.live {
            live.pass().await?;
        }
        Ok(())
    }

    async fn refresh_set(&self, name: &str, writes: u64) -> Result<(), Error> {
        let target = self.at_home("ApplicationSet", name);
        let is_own = self.objects.applied().iter().any(|applied| applied.key == target.key);
        let patch = self.annotating(&json!({SET_REFRESH: self.journal.millis().to_string()}), is_own);
        let asked =
            if_found(target.merge(&patch).await).map_err(Error::refused(format!("refresh {name}")))?;
        let Some(rv) = asked else { return Ok(()) };
        let key = &target.key;
        self.journal.until(|state| state.last_seen.get(key).is_some_and(|seen| seen.rv >= rv)).await;
        let versions = self.journal.state().last_seen.get(key).map_or(0, |seen| seen.versions);
        let answered = self.journal.until(|state| {
            // A set that has an error, or is being deleted, keeps its annotation.
            let is_deleting = state.trace.objects.live(key).is_none_or(|set| set.deleting);
            state.last_seen.get(key).is_some_and(|seen| {
                is_deleting || !seen.awaits_refresh || seen.has_error || seen.versions >= versions + writes
            })
        });
        answered.await;
        Ok(())
    }
}

/// A later step that is refreshed first may sync first, so any other order could cause the fault that we look for.
fn in_step_order(trace: &Trace) -> Vec<Vec<String>> {
    let mut groups: Vec<Vec<String>> = Vec::new();
    for rollout in trace.rollouts().into_values() {
        groups.resize(groups.len().max(rollout.plan.steps.len()), Vec::new());
        for (group, step) in groups.iter_mut().zip(rollout.plan.steps) {
            group.extend(step.applications);
        }
    }
    let placed: HashSet<&String> = groups.iter().flatten().collect();
    let names = trace.live_applications().map(|app| &app.view.name);
    let others = names.filter(|name| !placed.contains(name)).cloned().collect();
    groups.push(others);
    groups
}
