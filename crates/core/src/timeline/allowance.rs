//! What the reference would have one application do at one moment.

use std::fmt;

use crate::reference::RolloutState;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Allowance {
    Done,
    Due,
    InFlight,
    Failed,
    /// Waits for this step, counted from 1, to be done.
    AwaitsStep(usize),
    AwaitsPlace,
    AwaitsPerson,
    AwaitsWindow,
    AwaitsComparison,
    /// No rollout governs it.
    Free,
}

/// Whether the rollout may start an application now, and if not, why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Due,
    /// This earlier step, counted from 1, is not done.
    Behind(usize),
    /// Its step has begun, but `maxUpdate` leaves no room for it.
    Queued,
    /// Behind a manual gate, or in no step.
    Manual,
    Ungoverned,
}

impl Allowance {
    pub(super) fn of(rollout_state: RolloutState, turn: Turn, is_shut: bool) -> Self {
        match (rollout_state, turn) {
            (RolloutState::Done, _) => Self::Done,
            (_, Turn::Behind(step)) => Self::AwaitsStep(step),
            (RolloutState::Failed, _) => Self::Failed,
            _ if is_shut => Self::AwaitsWindow,
            (RolloutState::InFlight, _) => Self::InFlight,
            (RolloutState::Blocked, _) => Self::AwaitsComparison,
            (_, Turn::Due) => Self::Due,
            (_, Turn::Queued) => Self::AwaitsPlace,
            (_, Turn::Manual) => Self::AwaitsPerson,
            (_, Turn::Ungoverned) => Self::Free,
        }
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Done => "done",
            Self::Due => "should sync",
            Self::InFlight => "in flight",
            Self::Failed => "failed",
            Self::AwaitsStep(step) => return write!(f, "wait for step {step}"),
            Self::AwaitsPlace => "wait for maxUpdate",
            Self::AwaitsPerson => "wait for a manual sync",
            Self::AwaitsWindow => "wait for the window",
            Self::AwaitsComparison => "wait for a refresh",
            Self::Free => "may sync",
        })
    }
}

/// A lane's state in one word, for where there is no room for more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Done,
    Failed,
    Syncing,
    Unready,
    Deleting,
    Due,
    Shut,
    Waiting,
}

impl Phase {
    pub(super) fn of(allowed: Allowance, is_syncing: bool, is_unready: bool) -> Self {
        match allowed {
            Allowance::Done => Self::Done,
            Allowance::AwaitsWindow => Self::Shut,
            _ if is_syncing => Self::Syncing,
            Allowance::Failed => Self::Failed,
            Allowance::Due => Self::Due,
            Allowance::InFlight => Self::Unready,
            _ if is_unready => Self::Unready,
            _ => Self::Waiting,
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Syncing => "syncing",
            Self::Unready => "not yet healthy",
            Self::Deleting => "deleting",
            Self::Due => "should sync",
            Self::Shut => "window shut",
            Self::Waiting => "waiting",
        })
    }
}
