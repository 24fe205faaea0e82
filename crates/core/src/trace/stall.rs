//! Detects that nothing more will happen: barrier rounds complete, and no new state appears.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{ApplicationHistory, Moment, Operation, Trace};
use crate::history::{Claim, Purpose};
use crate::reference::RolloutState;

/// Argo CD compares whole-second timestamps, and pauses 2 s between waves.
const STANDSTILL: Threshold = Threshold { rounds: 3, millis: 3_000 };
/// Longer, for a sync or a deletion that could be merely slow: a refresh does not wait for either.
const HANG: Threshold = Threshold { rounds: 8, millis: 10_000 };
/// If nothing moved for this long before a barrier round, we say that the round caused any sync that starts in it.
const SILENCE_MILLIS: u64 = 900;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Threshold {
    pub rounds: u32,
    pub millis: u64,
}

impl Threshold {
    fn clears(self, threshold: Self) -> bool {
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

/// Tells progress from repetition: only a state not seen since the harness last acted is progress.
#[derive(Debug, Default)]
pub struct StallDetector {
    seen: HashSet<u64>,
    last_progress: Moment,
    round: Option<Moment>,
    nudging: bool,
    /// When the first quiet round began, and the last one ended. A round is quiet if it brings no progress.
    quiet_span: Option<(Moment, Moment)>,
    quiet: Threshold,
    /// How often each application's claim has changed since the last progress.
    claim_flips: HashMap<String, usize>,
}

impl StallDetector {
    pub fn act(&mut self, at: Moment) {
        self.seen.clear();
        self.progress(at);
    }

    pub fn observe(&mut self, state: impl Hash, at: Moment) {
        let mut hasher = DefaultHasher::new();
        state.hash(&mut hasher);
        if self.seen.insert(hasher.finish()) {
            self.progress(at);
        }
    }

    pub fn observe_application(&mut self, app: &ApplicationHistory, at: Moment) {
        let view = &app.view;
        let sync = view.state.as_ref().map(|state| {
            let results: Vec<_> =
                state.results.iter().map(|result| (&result.status, &result.phase)).collect();
            (&state.phase, results)
        });
        let resources: Vec<_> =
            view.resources.iter().map(|resource| (&resource.sync, &resource.health)).collect();
        let place = (app.compared, app.newest(), app.repeats(), app.pending().is_some());
        self.observe((&view.name, place, &view.sync, &view.health, sync, resources), at);
    }

    pub fn observe_claim(&mut self, application: &str, claim: impl Hash, at: Moment) {
        *self.claim_flips.entry(application.to_owned()).or_default() += 1;
        self.observe((application, claim), at);
    }

    pub fn progress(&mut self, at: Moment) {
        self.claim_flips.clear();
        (self.last_progress, self.quiet_span, self.quiet) = (at, None, Threshold::default());
    }

    pub fn begin_round(&mut self, purpose: Purpose, at: Moment) {
        self.round = Some(at);
        self.nudging =
            purpose == Purpose::Nudge && at.t.saturating_sub(self.last_progress.t) >= SILENCE_MILLIS;
    }

    /// Returns when the round began.
    pub fn end_round(&mut self, at: Moment) -> Option<Moment> {
        let began = self.round.take()?;
        self.nudging = false;
        if self.last_progress < began {
            let since = self.quiet_span.map_or(began, |(since, _)| since);
            self.quiet_span = Some((since, at));
            self.quiet = Threshold { rounds: self.quiet.rounds + 1, millis: at.t.saturating_sub(since.t) };
        }
        Some(began)
    }

    pub fn is_nudging(&self) -> bool {
        self.nudging
    }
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
        let threshold = if self.could_be_slow() { HANG } else { STANDSTILL };
        if quiet.clears(threshold) { ClusterState::Standstill(quiet) } else { ClusterState::Moving }
    }

    /// Whether nothing has moved for as long as a stall takes to show, even if the cluster is at rest.
    pub fn has_stood_still(&self) -> bool {
        self.stall_detector.quiet.clears(STANDSTILL)
    }

    pub fn claim_flips(&self, application: &str) -> usize {
        self.stall_detector.claim_flips.get(application).copied().unwrap_or(0)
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

    /// The sync that ought to end. One of a loop counts only if it has outlasted every quiet round, since the loop has then stopped.
    pub fn awaited_sync<'a>(&self, app: &'a ApplicationHistory) -> Option<&'a Operation> {
        let quiet_since = self.stall_detector.quiet_span.map(|(since, _)| since);
        app.meaningful_sync().or(app.pending().filter(|operation| Some(operation.at) < quiet_since))
    }

    fn has_work_due(&self) -> bool {
        self.objects.all_live().any(|object| self.objects.is_working(object))
            || self.live_applications().any(ApplicationHistory::awaits_retry)
    }

    fn is_deleting(&self) -> bool {
        self.objects.all_live().any(|object| object.deleting)
    }

    fn could_be_slow(&self) -> bool {
        let is_unexplained = |app: &ApplicationHistory| match self.awaited_sync(app) {
            Some(operation) => !self.sync_has_cause_to_wait(app, operation),
            None => self.rollout_state(app) == RolloutState::InFlight && !self.awaits_resource(app),
        };
        self.is_deleting() || self.live_applications().any(is_unexplained)
    }
}
