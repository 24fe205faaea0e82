//! Finds what went on only because we refreshed it.
//!
//! A lull is a time in which something was due and nothing happened, although Argo CD's controllers kept answering a
//! witness. They take their events in order, so they were idle and not slow.

use rollcheck_argocd::thresholds::STALL_SECONDS;

use super::{ApplicationHistory, Moment, Origin, Threshold, Trace};
use crate::history::Purpose;
use crate::reference::{self, RolloutState};

/// One answer may have overtaken the work that we wait for. The span covers back-offs after a write conflict.
const LULL: Threshold = Threshold { rounds: 3, millis: STALL_SECONDS * 1_000 };

/// An application that stood still through a lull, and went on in the nudge that followed.
#[derive(Debug, Clone)]
pub struct Woken {
    pub application: String,
    /// Whether Argo CD has a timer that would have done what the nudge did.
    pub has_timer: bool,
    pub lull: Threshold,
    /// The last thing that happened before the lull, the nudge, and the application's move.
    pub moments: [Moment; 3],
}

#[derive(Debug, Default)]
pub struct Lulls {
    /// When each witness was answered, since the last progress.
    answers: Vec<Moment>,
    /// The last event of an application or a set. A repeat is no progress, but shows that the set is awake.
    last_stir: Moment,
    open: Option<Lull>,
    pub woken: Vec<Woken>,
}

#[derive(Debug)]
struct Lull {
    since: Moment,
    nudge: Moment,
    proof: Threshold,
    due: Vec<String>,
    stale: Vec<String>,
}

impl Lulls {
    pub fn stir(&mut self, at: Moment) {
        self.last_stir = at;
    }

    /// After an act of the scenario, a move no longer needs the nudge to explain it.
    pub fn close(&mut self) {
        self.open = None;
    }
}

impl Trace {
    /// Whether a nudge now could hide that Argo CD has overlooked something, so that a witness must go first.
    pub fn wants_witness(&self) -> bool {
        self.lags.is_empty()
            && self.last_quiet_round().is_none()
            && self.lull_since(self.last_progress()).is_none()
            && (self.live_applications().any(|app| self.is_stale(app)) || !self.due().is_empty())
    }

    /// When the last witness was answered, if nothing has moved since.
    pub fn last_witness(&self) -> Option<Moment> {
        self.lulls.answers.last().copied().filter(|answer| *answer > self.last_progress())
    }

    pub(super) fn note_witness(&mut self) {
        let since = self.last_progress();
        self.lulls.answers.retain(|answer| *answer > since);
        self.lulls.answers.push(self.now);
    }

    fn lull_since(&self, since: Moment) -> Option<Threshold> {
        let answers = Vec::from_iter(self.lulls.answers.iter().filter(|answer| **answer > since));
        let rounds = answers.len().try_into().unwrap_or(u32::MAX);
        Some(Threshold { rounds, millis: answers.last()?.t.saturating_sub(since.t) })
            .filter(|lull| lull.clears(self.with_grace(LULL)))
    }

    pub(super) fn open_lull(&mut self, purpose: Purpose) {
        let since = self.last_progress().max(self.lulls.last_stir);
        let is_first_nudge = purpose == Purpose::Nudge && self.last_quiet_round().is_none();
        self.lulls.open = self.lull_since(since).filter(|_| is_first_nudge).map(|proof| {
            let stale = self.live_applications().filter(|app| self.is_stale(app));
            let stale = stale.map(|app| app.view.name.clone()).collect();
            Lull { since, nudge: self.now, proof, due: self.due(), stale }
        });
    }

    /// Called for each event of an application. `started` is the origin of a sync that begins with it.
    pub(super) fn note_move(&mut self, name: &str, started: Option<Origin>) {
        self.lulls.stir(self.now);
        let Some(lull) = &mut self.lulls.open else { return };
        let was_due = started == Some(Origin::Rollout) && lull.due.iter().any(|due| due == name);
        let was_stale = lull.stale.extract_if(.., |stale| stale == name).count() > 0;
        // Any other news of an application may be what the set was waiting for.
        lull.due.clear();
        if was_due || was_stale {
            let set = self.applications.get(name).and_then(|app| self.sets.get(app.view.set.as_ref()?));
            self.lulls.woken.push(Woken {
                application: name.to_owned(),
                // A set that has an error tries again after three minutes.
                has_timer: !was_due
                    || set.is_none_or(|set| {
                        set.polls || set.error.is_some() || self.cleared_errors.contains_key(&set.name)
                    }),
                lull: lull.proof,
                moments: [lull.since, lull.nudge, self.now],
            });
        }
    }

    /// The applications that a rollout should start, going by what their own statuses show.
    fn due(&self) -> Vec<String> {
        let state = |name: &str| {
            self.applications.get(name).map_or(RolloutState::Blocked, |app| self.rollout_state(app))
        };
        let rollouts = self.rollouts();
        let due = rollouts.values().filter_map(|rollout| reference::next(&rollout.plan, state));
        due.flat_map(|(_, names)| names).filter(|name| state(name).needs_sync()).map(str::to_owned).collect()
    }

    /// Whether its status is behind git, or behind its own resources.
    fn is_stale(&self, app: &ApplicationHistory) -> bool {
        let misses_health =
            || self.rollout_state(app) == RolloutState::InFlight && !self.awaits_resource(app);
        app.pending().is_none()
            && !app.view.deleting
            && !app.view.skips_reconcile
            && (app.compared < app.newest() || misses_health())
    }
}
