//! Works out each application's rollout state from the current cluster and git.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use rollcheck_argocd::window::should_hold;
use rollcheck_argocd::{Message, RetryPolicy};
use rollcheck_core::history::{
    Application, OperationState, Phase, ResultCode, Revision, StepSpec, SyncResultEntry, Window,
};
use rollcheck_core::reference::{EndedSync, Initiator, RolloutState, Snapshot};
use rollcheck_core::trace::{ApplicationHistory, Excuses, Objects, Repository};

/// One ApplicationSet and its applications, as they are now.
#[derive(Debug)]
pub struct ObservedSet<'a> {
    pub steps: Vec<StepSpec>,
    /// Whether the template's `automated` policy asked for pruning.
    pub prune: bool,
    pub members: Vec<Member>,
    /// By project.
    pub windows: HashMap<String, Vec<Window>>,
    pub repository: &'a Repository,
    /// The live surplus resources, and the kinds that are not served.
    pub objects: Objects,
    pub now: Timestamp,
    /// The applications that were synced again for the same change, and have not been done since.
    pub resynced: &'a Mutex<HashSet<String>>,
}

#[derive(Debug)]
pub struct Member {
    /// Holds no past events: only the current view, the commit that it was compared against, and what that renders.
    pub app: ApplicationHistory,
    pub retry: Option<RetryPolicy>,
}

impl Member {
    pub fn view(&self) -> &Application {
        &self.app.view
    }
}

impl ObservedSet<'_> {
    pub fn excuses(&self) -> Excuses<'_> {
        Excuses { repository: self.repository, objects: &self.objects }
    }

    /// Whether its status describes an older commit or spec, and so says nothing of the newest change.
    pub fn is_stale(&self, member: &Member) -> bool {
        let view = member.view();
        let tip = self.repository.commits.tip(&view.sources);
        view.is_compared() && (!view.is_specified_as(&view.compared) || member.app.compared_commit < tip)
    }

    /// Its last operation, if that was for the newest change that touches it.
    pub fn attempt<'a>(&self, member: &'a Member) -> Option<&'a OperationState> {
        let view = member.view();
        let is_newest = |revision: &Revision| {
            revision.spec == view.spec
                && self.repository.commits.read_at(&view.sources, &revision.commits)
                    >= self.repository.last_touch(view)
        };
        view.state.as_ref().filter(|state| is_newest(&state.revision))
    }

    pub fn rollout_state(&self, member: &Member) -> RolloutState {
        let (view, attempt) = (member.view(), self.attempt(member));
        // A retry for a kind that is still missing would only fail again.
        let is_over = |state: &OperationState| {
            state.retry_due && self.excuses().covers_failure(view, state, member.app.output.as_deref())
        };
        let snapshot = Snapshot {
            view,
            // A stale application is refreshed before its state is asked for.
            is_current: true,
            differences: self.excuses().differences(&member.app),
            is_syncing: view.operation.is_some() && !attempt.is_some_and(is_over),
            last_sync: attempt
                .map(|state| EndedSync { failed: self.has_failed(member, state), prunes: self.prune }),
            // Each sync replaces the result of the one before, so only the last can be known.
            is_delivered: false,
            owes_a_hook: owes_a_hook(view),
        };
        let windows = self.windows.get(&view.project).map_or(&[][..], Vec::as_slice);
        match snapshot.state(|| should_hold(windows, view.target(), Initiator::Automated, self.now)) {
            // A difference that a second sync has left would survive a third.
            RolloutState::NeedsResync if self.resynced().contains(&view.name) => RolloutState::Failed,
            state => state,
        }
    }

    pub fn resynced(&self) -> MutexGuard<'_, HashSet<String>> {
        self.resynced.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn forget_resyncs_that_are_over(&self) {
        for member in &self.members {
            if matches!(self.rollout_state(member), RolloutState::Done | RolloutState::NeedsSync) {
                self.resynced().remove(&member.view().name);
            }
        }
    }

    /// A sync that failed only on kinds that may be missing has not failed. If such a kind appears, a new sync is due.
    fn has_failed(&self, member: &Member, state: &OperationState) -> bool {
        let was_missing = |result: &SyncResultEntry| {
            lacks_kind(result)
                && Excuses::may_lack_kind(member.view(), &result.key, member.app.output.as_deref())
        };
        matches!(state.phase, Phase::Failed | Phase::Error) && !state.has_failed_only(was_missing)
    }
}

fn owes_a_hook(view: &Application) -> bool {
    let went_live = |result: &SyncResultEntry| {
        result.status == ResultCode::Synced
            && view.resources.iter().any(|resource| resource.key == result.key)
    };
    view.results().iter().any(SyncResultEntry::is_failed_hook) && view.results().iter().any(went_live)
}

pub fn lacks_kind(result: &SyncResultEntry) -> bool {
    Message::NoSuchKind.is_in(&result.message) || Message::KindNotFound.is_in(&result.message)
}
