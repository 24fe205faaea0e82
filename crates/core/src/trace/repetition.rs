//! What goes on repeating while nothing new comes in. `docs/rules.md` says how the bounds were measured.

use rollcheck_argocd::thresholds::{LOOP_FLIPS, LOOP_SYNCS, STALL_SECONDS};

use super::{ApplicationHistory, End, Moment, Operation, Trace};
use crate::history::{Key, SyncStatus};

/// Argo CD 3.4 syncs one change up to four times in a healthy rollout. A further sync is no progress.
const HEALTHY_SYNCS: usize = 4;
const HEALTHY_FAILURES: usize = 2;

/// A loop goes well past what is healthy, and lasts longer than a stall takes to show.
const LOOP_FAILURES: usize = 4;

/// Self-heal waits three times as long before each sync, so a run could not wait for more of them.
pub(super) const LOOP_SELF_HEALS: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repeated {
    /// Syncs of an application, all of one change.
    Syncs(String),
    /// What its set says of an application.
    Claim(String),
    /// An application's own sync status or health.
    Status(String),
    Writes(Key),
}

#[derive(Debug, Clone)]
pub struct Repetition {
    pub what: Repeated,
    pub count: usize,
    pub first: Moment,
    pub last: Moment,
    pub is_loop: bool,
}

impl ApplicationHistory {
    /// Its syncs of the newest generation since the harness last acted, newest first.
    pub(super) fn recent_syncs(&self) -> impl Iterator<Item = &Operation> + Clone {
        self.operations
            .iter()
            .skip(self.repeats_from)
            .rev()
            .take_while(|operation| operation.attempted() >= self.newest())
    }

    /// How many of its recent syncs succeeded at their first attempt, and how many ended otherwise.
    fn endings(&self) -> (usize, usize) {
        let ended = self.recent_syncs().filter(|operation| operation.end.is_some());
        let well = ended
            .clone()
            .filter(|operation| operation.end == Some(End::Succeeded) && operation.retries.is_empty())
            .count();
        (well, ended.count() - well)
    }

    /// How many syncs have ended well, and how many badly. The counts are capped, so that a sync that repeats for ever
    /// does not look like progress.
    pub fn repeats(&self) -> (usize, usize) {
        let (well, badly) = self.endings();
        (well.min(HEALTHY_SYNCS), badly.min(HEALTHY_FAILURES))
    }

    /// Whether it has had all the syncs of one change that a healthy rollout may take.
    pub fn is_looping(&self) -> bool {
        let (well, badly) = self.repeats();
        well == HEALTHY_SYNCS || badly == HEALTHY_FAILURES
    }

    /// The pending sync, unless the application is looping and no person asked for the sync.
    pub fn meaningful_sync(&self) -> Option<&Operation> {
        self.pending().filter(|operation| !self.is_looping() || operation.is_by_person())
    }

    pub(super) fn self_heals(&self) -> usize {
        self.recent_syncs().filter(|operation| operation.is_self_heal() && operation.end.is_some()).count()
    }
}

impl Trace {
    /// What was still repeating in the last two quiet rounds, or between them.
    pub fn repetitions(&self) -> Vec<Repetition> {
        let Some(round) = self.stall_detector.previous_quiet_round.or(self.stall_detector.last_quiet_round)
        else {
            return Vec::new();
        };
        let flips =
            self.stall_detector.flips.iter().filter(|(_, flips)| flips.last > round).map(|(what, flips)| {
                Repetition {
                    what: what.clone(),
                    count: flips.count,
                    first: flips.first,
                    last: flips.last,
                    is_loop: flips.count >= LOOP_FLIPS && has_lasted(flips.first, flips.last),
                }
            });
        self.live_applications().filter_map(|app| self.repeated_syncs(app, round)).chain(flips).collect()
    }

    fn repeated_syncs(&self, app: &ApplicationHistory, round: Moment) -> Option<Repetition> {
        let syncs = app.recent_syncs();
        let (first, last) = (syncs.clone().last()?.at, syncs.clone().next()?);
        let (well, badly) = app.endings();
        let heals_in_vain = app.self_heals() >= LOOP_SELF_HEALS && app.view.sync == SyncStatus::OutOfSync;
        let is_backing_off = app.view.is_retry_due();
        let is_under_way = app.pending().is_some()
            && (is_backing_off || self.stall_detector.is_quiet_at(last.attempt_began()));
        let goes_on = app.is_looping() && (last.last_seen() > round || is_under_way);
        (heals_in_vain || goes_on).then(|| Repetition {
            what: Repeated::Syncs(app.view.name.clone()),
            count: syncs.count(),
            first,
            last: last.at,
            is_loop: heals_in_vain
                || (well >= LOOP_SYNCS || badly >= LOOP_FAILURES) && has_lasted(first, last.at),
        })
    }
}

fn has_lasted(first: Moment, last: Moment) -> bool {
    last.t.saturating_sub(first.t) >= STALL_SECONDS * 1_000
}
