//! What `explain` has observed of an application, and asks each fault about.

use super::{Finding, Seen, State};
use crate::history::{Key, OperationState, Strategy, SyncResultEntry};
use rollcheck_argocd::Excuse;

#[derive(Clone, Copy)]
pub enum Symptom<'a> {
    /// It is being deleted.
    Deleting,
    /// Its deletion has hung with no sync, error or confirmation to wait for. A hook of this name is still there.
    HookOutlivesDeletion(&'a str),
    /// Its sync has been told to end, and has not.
    Terminating(&'a OperationState),
    /// Its sync has failed, and a retry is due.
    Retrying(&'a OperationState),
    /// Its sync has hung on a hook that is not among its live resources.
    AwaitsMissingHook(&'a SyncResultEntry),
    /// Its sync has deleted the last run of this hook, and waits for that to go.
    AwaitsHookDeletion(&'a Key),
    /// Its sync waits for this resource to be healthy.
    AwaitsHealth(&'a Key),
    /// It is automated, OutOfSync and under no window, and has no sync.
    NotAutoSynced,
    /// Its rollout did not prune this resource, whose annotations the dump lacks.
    NotPruned(&'a Key),
    /// It needs a sync, and its set has this error.
    SetError(&'a str),
    /// It is OutOfSync and has never been synced, and its set calls it Healthy.
    NeverSynced,
    /// Its set has a RollingSync with no steps.
    NoSteps,
    /// Its step is open and has room, and the set has left it Waiting.
    LeftWaiting(&'a Strategy),
    /// It is done, and a controller from before 3.3 has left it Pending.
    LeftPending,
    /// It is done but for this excused resource, and the set does not call it Healthy.
    StaysOutOfSync(&'a Key, Excuse),
    /// It is OutOfSync after this sync, and the set has seen that and does not sync it again.
    NotSyncedAgain(&'a OperationState),
    /// The same, where the sync was the rollout's own and the set still waits for it.
    SyncFellShort(&'a OperationState),
    /// The set calls it Healthy though its sync has not succeeded, and a later step has the commit.
    Overtaken(&'a Overtaking<'a>),
    /// Only a watch shows this.
    Loop(Loop),
}

/// A later step has a commit with which an earlier one is not done. The steps count from 1.
pub struct Overtaking<'a> {
    pub earlier: (usize, &'a str),
    pub later: (usize, &'a str),
    pub commit: &'a str,
}

impl Overtaking<'_> {
    /// `words` say how far the earlier application has got.
    pub fn finding(&self, words: &str) -> Finding {
        let Self { earlier: (first, earlier), later: (step, later), commit } = self;
        let message = format!(
            "{later} (step {step}) has {}, though {earlier} (step {first}) {words}.",
            rollcheck_argocd::repository::short(commit)
        );
        let finding = Finding::new(State::Done, message)
            .advise(format!("Check that the change is safe in {later}, or revert it."));
        Finding { application: Some((*later).to_owned()), is_unsafe: true, ..finding }
    }
}

/// What goes on happening to an application, with no new change.
#[derive(Debug, Clone, Copy)]
pub enum Loop {
    Syncs(usize),
    /// The set changes its status. A restart takes it from Pending back to Waiting.
    Statuses {
        count: usize,
        restarts: usize,
    },
}

impl Loop {
    pub fn finding(self, seen: &Seen) -> Finding {
        let (state, words) = match self {
            Self::Syncs(count) => (State::Stuck, format!("it has been synced {count} times with one change")),
            // The rollout may still get on beneath a status that spins.
            Self::Statuses { count, .. } => {
                (State::Done, format!("the set has changed its status {count} times with nothing new"))
            }
        };
        seen.says(state, format!("is in a loop: {words}."))
    }
}
