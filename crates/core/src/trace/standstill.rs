//! Decides that nothing more will happen: barrier rounds complete, and no new state appears.

use rollcheck_argocd::thresholds::{HANG_SECONDS, STALL_SECONDS};
use rollcheck_argocd::{CRD, GROUP, is_kubernetes_group};

use super::{ApplicationHistory, Author, Moment, Operation, Repeated, Threshold, Trace};
use crate::history::{Claim, Key};
use crate::reference::RolloutState;

const STANDSTILL: Threshold = Threshold { rounds: 3, millis: STALL_SECONDS * 1_000 };
const HANG: Threshold = Threshold { rounds: 8, millis: HANG_SECONDS * 1_000 };
/// Kubernetes' garbage collector looks for new kinds only every 30 s.
const COLLECTION: Threshold = Threshold { rounds: 8, millis: 45_000 };

impl Threshold {
    pub(super) fn clears(self, threshold: Self) -> bool {
        self.rounds >= threshold.rounds && self.millis >= threshold.millis
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClusterState {
    Moving,
    /// Everything is done, and a round has confirmed it.
    AtRest,
    /// Something is unfinished, and nothing has moved for this many rounds and milliseconds.
    Standstill(Threshold),
}

impl Trace {
    pub fn cluster_state(&self) -> ClusterState {
        let quiet = self.stall_detector.quiet;
        if quiet.rounds == 0 || self.has_work_due() {
            return ClusterState::Moving;
        }
        if self.is_finished() {
            return ClusterState::AtRest;
        }
        // No hang is judged while a controller lags.
        let threshold = if self.lags.is_empty() && self.could_be_slow() { HANG } else { STANDSTILL };
        let threshold = if self.awaits_the_collector() { COLLECTION } else { threshold };
        if quiet.clears(self.with_grace(threshold)) {
            ClusterState::Standstill(quiet)
        } else {
            ClusterState::Moving
        }
    }

    /// Whether the runner may stop watching. It goes on while a repetition is too short to be called a loop, and
    /// while a retry is too young to be called a hang.
    pub fn is_decided(&self) -> bool {
        let is_young = |app: &ApplicationHistory| {
            let retry = app.meaningful_sync().filter(|_| self.awaited_sync(app).is_none());
            retry.is_some_and(|operation| !self.sync_has_cause_to_wait(app, operation))
        };
        // A controller may undo a self-heal just after the next refresh, as when it puts its finalizers back.
        // The hydrator may take a request some time before it shows that it is at work.
        let may_stir = |app: &ApplicationHistory| {
            self.may_miss_an_edit(app) || app.self_heals() > 0 || self.header.options.hydrates()
        };
        let is_open = |what: &Repeated| match what {
            Repeated::Syncs(name) => self.applications.get(name).is_none_or(|app| self.is_cycling(app)),
            _ => true,
        };
        self.cluster_state() != ClusterState::Moving
            && !self.live_applications().any(is_young)
            && (self.has_stood_still() || !self.live_applications().any(may_stir))
            && (self.stall_detector.quiet.clears(HANG)
                || !self.live_applications().any(|app| self.may_be_undone(app)))
            && !self.repetitions().iter().any(|repetition| !repetition.is_loop && is_open(&repetition.what))
    }

    /// A refresh reads live objects from Argo CD's cache, so one round does not show that it has seen an edit of one.
    fn may_miss_an_edit(&self, app: &ApplicationHistory) -> bool {
        let mut writes =
            app.view.resources.iter().filter_map(|resource| self.objects.writes(&resource.key).last());
        writes.any(|write| write.author == Author::Scenario && write.rv > app.view.rv)
    }

    /// Whether it has self-healed, and one of its objects has changed since Argo CD last reported on it. Argo CD's
    /// cache can be seconds behind.
    fn may_be_undone(&self, app: &ApplicationHistory) -> bool {
        let mut lives = app.keys.iter().filter_map(|key| self.objects.life(key));
        app.self_heals() > 0 && lives.any(|life| life.seen > app.seen)
    }

    /// Whether more of an application's repeated syncs can be expected soon: the last has ended, or will.
    fn is_cycling(&self, app: &ApplicationHistory) -> bool {
        app.pending().is_none_or(|operation| match app.view.state.as_ref().and_then(|state| state.retry) {
            Some(retry) => retry.is_soon_over(),
            None => self.awaited_sync(app).is_none() && !self.sync_has_cause_to_wait(app, operation),
        })
    }

    /// Whether nothing has moved for as long as a stall takes to show, even if the cluster is at rest.
    pub fn has_stood_still(&self) -> bool {
        self.stall_detector.quiet.clears(self.with_grace(STANDSTILL))
    }

    /// A set that waits out its grace period has not stalled.
    pub(super) fn with_grace(&self, threshold: Threshold) -> Threshold {
        let waits = self.claims.values().any(|claim| *claim == Claim::Waiting);
        let grace = self.header.refresh_grace.filter(|_| waits).unwrap_or(0);
        Threshold { millis: grace.saturating_mul(1_000).saturating_add(threshold.millis), ..threshold }
    }

    pub fn claim_flips(&self, application: &str) -> usize {
        self.stall_detector.flips.get(&Repeated::Claim(application.to_owned())).map_or(0, |flips| flips.count)
    }

    pub fn last_progress(&self) -> Moment {
        self.stall_detector.last_progress
    }

    /// When the last round ended, if nothing has moved since before it began.
    pub fn last_quiet_round(&self) -> Option<Moment> {
        self.stall_detector.quiet_span.map(|(_, ended)| ended)
    }

    /// Whether every application is done and nothing is under way, so that one quiet round will do.
    pub fn is_finished(&self) -> bool {
        let is_over = |app: &ApplicationHistory| {
            let claim = self.claims.get(&app.view.name);
            self.is_done(app) && app.pending().is_none() && claim.is_none_or(|claim| *claim == Claim::Healthy)
        };
        // With no applications yet, a set may still be about to create them.
        !self.applications.is_empty()
            && self.sets.values().all(|set| set.error.is_none())
            && self.live_applications().all(is_over)
            && !self.is_deleting()
    }

    /// The sync that ought to end. A retry, or a sync in a loop, can begin while the rounds stay quiet. It then counts
    /// only once it has itself lasted as long as a hang takes to show.
    pub fn awaited_sync<'a>(&self, app: &'a ApplicationHistory) -> Option<&'a Operation> {
        let operation = app.pending()?;
        let began = operation.attempt_began();
        let is_repeat = app.meaningful_sync().is_none() || !operation.retries.is_empty();
        let is_old = self.last_quiet_round().is_some_and(|ended| {
            !self.stall_detector.is_quiet_at(began) || ended.t.saturating_sub(began.t) >= HANG.millis
        });
        let is_backing_off = app.meaningful_sync().is_some() && app.view.is_retry_due();
        (!is_repeat || is_old || is_backing_off).then_some(operation)
    }

    fn has_work_due(&self) -> bool {
        // The harness runs pods only in the run's namespace, and the local backend has no kubelet for any others.
        // Elsewhere, claims and addresses are left to the cluster, which may have nothing that provides them.
        let is_run = |key: &Key| match self.header.backend == "local" {
            true => key.namespace() == self.header.id,
            false => !key.is_provided(),
        };
        // A self-heal is late only when a whole stall has been shown after its back-off.
        let shown_until =
            self.stall_detector.last_quiet_round.map_or(0, |began| began.t.saturating_sub(STANDSTILL.millis));
        let awaits_timer = |app: &ApplicationHistory| {
            self.awaits_retry(app)
                || app.pending().is_some_and(|operation| self.awaits_timeout(operation))
                || self.self_heal_due(app).is_some_and(|due| due > shown_until)
        };
        self.objects.all_live().any(|object| self.objects.is_working(object) && is_run(&object.key))
            || self.live_applications().any(awaits_timer)
    }

    fn is_deleting(&self) -> bool {
        self.objects.all_live().any(|object| object.deleting)
    }

    /// A custom resource that only the garbage collector holds.
    fn awaits_the_collector(&self) -> bool {
        let is_custom = |group: &str| !is_kubernetes_group(group) && group != GROUP;
        self.objects.all_live().any(|object| {
            object.deleting && object.finalizers == ["foregroundDeletion"] && is_custom(object.key.group())
        })
    }

    fn could_be_slow(&self) -> bool {
        let is_unexplained = |app: &ApplicationHistory| match self.awaited_sync(app) {
            Some(operation) => !self.sync_has_cause_to_wait(app, operation),
            None => self.rollout_state(app) == RolloutState::InFlight && !self.awaits_resource(app),
        };
        // For each event of a CRD, Argo CD reloads the cluster's whole schema before it takes the next, so it can hear
        // of one seconds late.
        let has_unseen_crd = |app: &ApplicationHistory| {
            app.view
                .out_of_sync()
                .any(|resource| resource.key.kind() == CRD && self.objects.live(&resource.key).is_some())
        };
        self.is_deleting() || self.live_applications().any(|app| is_unexplained(app) || has_unseen_crd(app))
    }
}
