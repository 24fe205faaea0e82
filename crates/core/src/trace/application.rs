//! One application's history: its syncs, its settings over time, and when it was done with each generation.

use std::collections::BTreeSet;
use std::sync::Arc;

use rollcheck_argocd::{Condition, Options};

use super::excuse::Excuses;
use super::generations::{Generations, Position};
use super::origin::Requests;
use super::{
    AppliedWrite, ChangeNumber, CommitNumber, End, Generation, Moment, Objects, Operation, Origin, Output,
    SyncResult,
};
use crate::history::{
    Application, Health, Key, Marks, OperationState, Phase, Request, ResultCode, SyncStatus,
};
use crate::reference::{EndedSync, Snapshot};

/// When an event happened: `rv` orders it among the cluster's writes, and `at` among the history's lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seen {
    pub rv: u64,
    pub at: Moment,
}

/// The project, destination and sync policy that an application had from `since` on.
#[derive(Debug)]
pub struct Settings {
    pub since: Moment,
    /// Its sources, resources and operation state are left empty.
    pub view: Application,
}

/// The first write with which an application applied a generation.
#[derive(Debug, Clone, Copy)]
pub struct Apply<'a> {
    pub operation: &'a Operation,
    pub applied: AppliedWrite<'a>,
}

#[derive(Debug, Default)]
pub struct ApplicationHistory {
    /// The latest view. It is kept after the application has been deleted.
    pub view: Application,
    pub exists: bool,
    pub generations: Generations,
    pub settings: Vec<Settings>,
    /// Its name, set and labels, from each resource version at which they changed. The other fields are left empty.
    memberships: Vec<Application>,
    /// Every resource that Argo CD has ever listed for it.
    pub keys: BTreeSet<Key>,
    pub compared: Generation,
    pub compared_commit: CommitNumber,
    /// What the application rendered in Argo CD's latest comparison.
    pub output: Option<Arc<Output>>,
    /// The resource versions at which it became Healthy, or stopped being so.
    health: Vec<(u64, bool)>,
    /// The resource versions between which it was being deleted. A range ends only when the name is used again.
    pub deletions: Vec<(u64, u64)>,
    pub operations: Vec<Operation>,
    /// The index of the first operation that had not ended when the harness last acted.
    pub repeats_from: usize,
    /// The highest generation that a full sync has applied with no unexcused failure.
    delivered: Generation,
    /// When the application was first done with each generation, in ascending order.
    done: Vec<(Generation, Seen)>,
    /// When each generation was given up: it had failed and a newer one came, or the application was deleted.
    abandoned: Vec<(Generation, Moment)>,
    /// See [`Operation::after_rest`].
    pub resting_since: Option<Moment>,
    /// When the latest view was recorded.
    pub seen: Moment,
}

impl ApplicationHistory {
    pub fn newest(&self) -> Generation {
        self.generations.newest()
    }

    pub fn done_with(&self, generation: Generation) -> Option<Seen> {
        self.done.get(self.done.partition_point(|(done, _)| *done < generation)).map(|(_, seen)| *seen)
    }

    /// When the application stopped being in flight with `generation`, because it was done or `abandoned` it.
    pub fn finished_with(&self, generation: Generation) -> Option<Moment> {
        let abandoned =
            self.abandoned.iter().find(|(abandoned, _)| *abandoned >= generation).map(|(_, at)| *at);
        self.done_with(generation).map(|done| done.at).into_iter().chain(abandoned).min()
    }

    /// Its settings up to a resource version, oldest first.
    pub fn settings_until(&self, rv: u64) -> &[Settings] {
        &self.settings[..self.settings.partition_point(|settings| settings.view.rv <= rv)]
    }

    /// What placed it in a set and a step at `rv`.
    pub fn membership_at(&self, rv: u64) -> Option<&Application> {
        self.memberships.iter().rfind(|then| then.rv <= rv).or(self.memberships.first())
    }

    /// The settings that Argo CD may have been acting on at `rv`, given when the last barrier round before it began.
    pub fn settings_since(&self, round: Moment, rv: u64) -> &[Settings] {
        let settings = self.settings_until(rv);
        &settings[settings.partition_point(|settings| settings.since < round).saturating_sub(1)..]
    }

    /// The options that a resource with these annotations had at `rv`.
    pub fn options_at<'a>(&'a self, rv: u64, marks: Option<&'a Marks>) -> Options<'a> {
        let application = self.settings_until(rv).last().map_or(&[][..], |then| &then.view.sync_options);
        Options { application, ..self.view.options(marks) }
    }

    pub fn had_sync_option(&self, option: &str, rv: u64) -> bool {
        self.options_at(rv, None).application.iter().any(|written| written == option)
    }

    /// Whether it was Healthy at any time between two resource versions.
    pub fn was_healthy_between(&self, from: u64, until: u64) -> bool {
        let first = self.health.partition_point(|(rv, _)| *rv <= from).saturating_sub(1);
        self.health[first..].iter().take_while(|(rv, _)| *rv < until).any(|(_, is_healthy)| *is_healthy)
    }

    pub fn pending(&self) -> Option<&Operation> {
        self.operations.last().filter(|operation| operation.end.is_none())
    }

    /// The last sync that succeeded or failed, not counting withdrawn ones.
    pub fn last_ended(&self) -> Option<&Operation> {
        self.operations.iter().rfind(|operation| !matches!(operation.end, None | Some(End::Withdrawn)))
    }

    pub fn last_sync_failed(&self) -> bool {
        self.last_ended().is_some_and(|operation| operation.end == Some(End::Failed))
    }

    /// Argo CD's own words for why its last sync failed, or why it cannot sync.
    pub fn error(&self) -> Option<String> {
        let failure = self.view.state.as_ref().filter(|_| self.last_sync_failed()).map(|state| {
            let refused = state.results.iter().find(|result| result.status == ResultCode::SyncFailed);
            refused.map_or(&state.message, |result| &result.message)
        });
        let message = failure.or(self
            .view
            .conditions
            .iter()
            .find(|condition| Condition::split(condition).0.is_error()))?;
        Some(crate::quote::brief(message))
    }

    /// Whether its last sync failed in a hook after some of its manifests had gone live.
    fn has_failed_a_hook(&self, objects: &Objects) -> bool {
        let ended_well = |operation: &Operation| matches!(operation.end, Some(End::Succeeded | End::Excused));
        let attempts = self.operations.iter().rev().take_while(|operation| !ended_well(operation));
        let mut written = attempts.flat_map(|operation| operation.listed_writes(objects));
        self.last_sync_failed()
            && self.view.results().iter().any(|result| result.is_failed_hook())
            && written.any(|applied| applied.write.marks.hook.is_none())
    }

    /// Whether a sync of `generation` or a later one has ended well. A repeat that is still running does not undo that.
    pub fn has_delivered(&self, generation: Generation) -> bool {
        self.delivered >= generation
    }

    pub fn applies<'a>(&'a self, objects: &'a Objects) -> Vec<Apply<'a>> {
        let (mut applies, mut reached) = (Vec::new(), None);
        for operation in &self.operations {
            let before = reached;
            for applied in operation.applied_writes(objects) {
                if Some(applied.sync_result.generation) > reached {
                    reached = Some(applied.sync_result.generation);
                    applies.push(Apply { operation, applied });
                }
            }
            // If a person applied only part of a change, the rollout's sync of the rest must still be judged.
            let is_whole =
                !operation.request.partial && matches!(operation.end, Some(End::Succeeded | End::Excused));
            if operation.origin == Origin::Scenario && !is_whole {
                reached = before;
            }
        }
        applies
    }

    /// The latest view, measured against `generation`.
    pub fn snapshot(&self, generation: Generation, excuses: &Excuses) -> Snapshot<'_> {
        let last = self.last_ended().filter(|operation| operation.attempted() >= generation);
        Snapshot {
            view: &self.view,
            is_current: self.exists && self.compared >= generation.max(1),
            differences: excuses.differences(self),
            is_syncing: self.meaningful_sync().is_some(),
            last_sync: last.map(|operation| EndedSync {
                failed: operation.end == Some(End::Failed),
                prunes: operation.request.prune,
            }),
            is_delivered: self.has_delivered(generation),
            owes_a_hook: last.is_none() && self.has_failed_a_hook(excuses.objects),
        }
    }

    /// If the view has a new spec, `cause` is recorded as the change that brought it.
    pub fn observe(
        &mut self,
        view: &Application,
        at: Moment,
        (cause, last_round): (ChangeNumber, Moment),
        requests: &mut Requests,
        excuses: &Excuses,
    ) {
        self.generations.note_view(view, !self.exists, cause, excuses.repository);
        self.remember(view, at);
        let had_failed =
            self.pending().is_none() && (self.last_sync_failed() || self.view.health == Health::Degraded);
        let compared_before = self.compared;
        let before = std::mem::replace(&mut self.view, view.clone());
        (self.exists, self.seen) = (true, at);
        Position { generation: self.compared, commit: self.compared_commit, output: self.output } =
            self.generations.locate(&view.compared, excuses.repository);
        if had_failed && self.compared > compared_before {
            self.abandoned.push((self.compared - 1, at));
        }
        self.resting_since.take_if(|_| view.sync != SyncStatus::Synced || view.spec != before.spec);
        let is_new = self.note_request(requests, at, last_round);

        if let Some(pending) = self.operations.last_mut().filter(|operation| {
            operation.end.is_none() && !is_new && before.is_retry_due() && !view.is_retry_due()
        }) {
            pending.retries.push(Seen { rv: view.rv, at });
        }
        self.follow_operation(
            view.state.as_ref().filter(|state| !is_new && before.state.as_ref() != Some(state)),
            excuses,
        );

        let is_well = view.sync == SyncStatus::Synced
            && view.health == Health::Healthy
            && view.compared.spec == view.spec;
        if let Some(spec) = self.generations.specs.last_mut().filter(|_| is_well) {
            spec.well_at_rv.get_or_insert(view.rv);
        }
        if self.done_with(self.compared).is_none() && self.snapshot(self.compared, excuses).is_done() {
            self.done.push((self.compared, Seen { rv: view.rv, at }));
        }
    }

    /// Records the settings, health and deletions over time, since the rules need their past values.
    fn remember(&mut self, view: &Application, at: Moment) {
        fn settings(view: &Application) -> impl PartialEq {
            (
                &view.project,
                &view.clusters,
                &view.namespace,
                &view.sync_options,
                view.automated,
                view.auto_sync,
                &view.generate_paths,
                &view.set,
            )
        }
        if !self.exists || settings(view) != settings(&self.view) {
            let view =
                Application { sources: Vec::new(), resources: Vec::new(), state: None, ..view.clone() };
            self.settings.push(Settings { since: at, view });
        }
        if self.memberships.last().is_none_or(|last| (&last.set, &last.labels) != (&view.set, &view.labels)) {
            let (name, set, labels) = (view.name.clone(), view.set.clone(), view.labels.clone());
            self.memberships.push(Application { name, set, labels, rv: view.rv, ..Application::default() });
        }
        let is_healthy = view.health == Health::Healthy;
        if self.health.last().is_none_or(|(_, was)| *was != is_healthy) {
            self.health.push((view.rv, is_healthy));
        }
        if let Some((_, until)) = self.deletions.last_mut().filter(|_| !self.exists) {
            *until = view.rv.min(*until);
        }
        if view.deleting && !(self.exists && self.view.deleting) {
            self.deletions.push((view.rv, u64::MAX));
        }
        let results = view.results().iter().map(|result| &result.key);
        for key in view.resources.iter().map(|resource| &resource.key).chain(results) {
            if !self.keys.contains(key) {
                self.keys.insert(key.clone());
            }
        }
    }

    pub fn remove(&mut self, at: Moment) {
        self.exists = false;
        self.view.state = None;
        self.abandoned.push((self.newest(), at));
        if let Some(operation) = self.operations.last_mut() {
            operation.end.get_or_insert(End::Withdrawn);
        }
    }

    /// Returns whether a sync has just been asked for.
    fn note_request(&mut self, requests: &mut Requests, at: Moment, last_round: Moment) -> bool {
        let Some(request) = &self.view.operation else { return false };
        let was_automated =
            self.settings_since(last_round, u64::MAX).iter().any(|settings| settings.view.automated);
        let mut origin = || {
            let origin = requests.origin(&self.view, request, was_automated);
            (origin, origin == Origin::Scenario && requests.names_revision(request))
        };
        if let Some(pending) = self.operations.last_mut().filter(|operation| operation.end.is_none()) {
            // Argo CD goes on with a sync that it has begun, whatever is written over `operation` meanwhile.
            if (Request { pinned: request.pinned, ..pending.request.clone() }) != *request
                && (pending.sync_results.is_empty() || self.view.state.is_none())
            {
                (pending.request, (pending.origin, pending.names_revision)) = (request.clone(), origin());
            }
            return false;
        }
        if let Some(last) = self.operations.last_mut() {
            last.remainder.rv = last.remainder.rv.min(self.view.rv);
        }
        let (generation, commit, output) = (self.compared, self.compared_commit, self.output.clone());
        let (origin, names_revision) = origin();
        self.operations.push(Operation {
            request: request.clone(),
            origin,
            names_revision,
            after_rest: self.resting_since.take(),
            compared: (generation, None),
            retries: Vec::new(),
            retry: None,
            differing: BTreeSet::new(),
            at,
            rv: self.view.rv,
            aimed_at: self.compared,
            approved_rv: None,
            sync_results: Vec::new(),
            remainder: SyncResult { at, rv: u64::MAX, generation, commit, output, ..SyncResult::default() },
            end: None,
        });
        true
    }

    /// `fresh` is `status.operationState`, if this event changed it.
    fn follow_operation(&mut self, fresh: Option<&OperationState>, excuses: &Excuses) {
        let (view, at) = (&self.view, self.seen);
        let Some(operation) = self.operations.last_mut().filter(|operation| operation.end.is_none()) else {
            return;
        };
        let mut attempt_end = None;
        if let Some(state) = fresh {
            let Position { generation, commit, output } =
                self.generations.locate(&state.revision, excuses.repository);
            attempt_end = match state.phase {
                Phase::Succeeded => Some(End::Succeeded),
                _ if !state.has_ended() && !state.retry_due => None,
                _ if excuses.covers_failure(view, state, output.as_deref()) => Some(End::Excused),
                _ => Some(End::Failed),
            };
            if matches!(attempt_end, Some(End::Succeeded | End::Excused)) && !operation.request.partial {
                self.delivered = self.delivered.max(generation);
            }
            let (keys, statuses) =
                state.results.iter().map(|result| (result.key.clone(), result.status.clone())).unzip();
            if generation >= operation.remainder.generation {
                let remainder = &mut operation.remainder;
                (remainder.generation, remainder.commit, remainder.output) =
                    (generation, commit, output.clone());
            }
            operation.retry = state.retry.or(operation.retry);
            operation.sync_results.push(SyncResult {
                at,
                rv: view.rv,
                generation,
                commit,
                phase: state.phase.clone(),
                revision: state.revision.clone(),
                failed: state
                    .results
                    .iter()
                    .filter(|result| result.is_failed_hook())
                    .map(|result| result.key.clone())
                    .collect(),
                output,
                keys,
                statuses,
            });
        }
        // Until the sync has reported, the start time that shows is that of the sync before.
        if view.is_prune_confirmed() && (view.approved_at.is_none() || !operation.sync_results.is_empty()) {
            operation.approved_rv.get_or_insert(view.rv);
        }
        operation.compared = (self.compared, self.output.clone());
        operation.differing.extend(view.out_of_sync().map(|resource| (self.compared, resource.key.clone())));
        operation.remainder.keys.clear();
        operation.remainder.keys.extend(view.resources.iter().map(|resource| resource.key.clone()));
        if view.operation.is_none() || view.deleting {
            operation.remainder.rv = operation.remainder.rv.min(view.rv);
        }
        if view.operation.is_none() {
            operation.end = Some(attempt_end.unwrap_or(End::Withdrawn));
        }
    }
}
