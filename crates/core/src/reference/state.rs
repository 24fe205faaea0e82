//! The only definition of "done" and the other rollout states. The checker, the runner and the reference controller
//! each fill in a [`Snapshot`] from what they can see, so that all three decide alike.

use super::{Access, Differences};
use crate::history::{Application, Health};

/// An application's state with respect to the newest change that touches it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RolloutState {
    Done,
    /// Its sync is under way, or what it applied is not yet healthy.
    InFlight,
    /// Its sync failed, or what it applied is degraded. It keeps its place under `maxUpdate`.
    Failed,
    /// It needs a sync, and may have one.
    NeedsSync,
    /// Its sync succeeded, yet it is OutOfSync. It has drifted, or Argo CD has not compared it again and it is still
    /// in flight. Since it may be in flight, it keeps its place under `maxUpdate`.
    NeedsResync,
    /// It needs a sync while an older change is unfinished, so it already has a place under `maxUpdate`.
    Superseded,
    /// A window forbids its sync, or Argo CD cannot tell what it needs.
    Blocked,
}

impl RolloutState {
    /// Whether a rollout should sync the application as soon as `maxUpdate` allows.
    pub fn needs_sync(self) -> bool {
        matches!(self, Self::NeedsSync | Self::NeedsResync)
    }
}

/// These words are keys in `exploration.json`, and must stay as they are.
impl std::fmt::Display for RolloutState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Done => "done",
            Self::InFlight => "in flight",
            Self::Failed => "failed",
            Self::NeedsSync | Self::NeedsResync => "wanting",
            Self::Superseded => "superseded",
            Self::Blocked => "barred",
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub struct EndedSync {
    /// Excused failures do not count.
    pub failed: bool,
    pub prunes: bool,
}

/// One application at one moment, measured against one change.
#[derive(Debug, Clone, Copy)]
pub struct Snapshot<'a> {
    pub view: &'a Application,
    /// Argo CD has compared it against this change or a later one.
    pub is_current: bool,
    pub differences: Differences,
    pub is_syncing: bool,
    /// Its last sync that ended, if that was of this change.
    pub last_sync: Option<EndedSync>,
    /// Some sync of this change has ended well. A repeat that runs or fails afterwards does not undo that.
    pub is_delivered: bool,
    /// A hook failed after an older change had gone live, so being in sync proves nothing until a sync has run again.
    pub owes_a_hook: bool,
}

impl Snapshot<'_> {
    pub fn is_done(&self) -> bool {
        // An application can come into sync without a sync, as after a revert.
        let needs_no_sync = !self.is_syncing && !self.has_failed() && !self.owes_a_hook;
        self.is_current
            && self.view.health == Health::Healthy
            && self.differences == Differences::None
            && (self.is_delivered || needs_no_sync)
    }

    fn has_failed(&self) -> bool {
        self.last_sync.is_some_and(|sync| sync.failed)
    }

    /// `access` says whether the sync windows admit an automated sync.
    pub fn state(&self, access: impl FnOnce() -> Access) -> RolloutState {
        match (self.differences, self.last_sync) {
            _ if self.is_done() => RolloutState::Done,
            _ if self.is_syncing => RolloutState::InFlight,
            _ if !self.is_current || !self.view.is_compared() => RolloutState::Blocked,
            _ if self.has_failed() => RolloutState::Failed,
            (Differences::None, _) if !self.owes_a_hook && self.view.health == Health::Degraded => {
                RolloutState::Failed
            }
            (Differences::None, _) if !self.owes_a_hook => RolloutState::InFlight,
            // Another sync that does not prune would leave the same surplus.
            (Differences::Surplus, Some(EndedSync { prunes: false, .. })) => RolloutState::Failed,
            _ if access() != Access::Open => RolloutState::Blocked,
            _ if self.differences == Differences::None
                || matches!(self.view.health, Health::Progressing | Health::Suspended) =>
            {
                RolloutState::Superseded
            }
            (_, Some(_)) => RolloutState::NeedsResync,
            (_, None) => RolloutState::NeedsSync,
        }
    }
}
