//! Each application's current rollout state, and what its sync waits for.

use super::{ApplicationHistory, End, Operation, Trace};
use crate::history::{Health, Key, Phase, SyncStatus, Work};
use crate::reference::{Access, Initiator, RolloutState};

/// Argo CD 3.4 syncs one change up to four times in a healthy rollout. Any further sync is a loop.
const HEALTHY_REPEATS: usize = 4;
const FAILED_REPEATS: usize = 2;

impl ApplicationHistory {
    /// How many syncs of the newest generation succeeded, and how many did not. Capped, so that a loop is no progress.
    pub fn repeats(&self) -> (usize, usize) {
        let recent = self.operations.iter().skip(self.repeats_from);
        let current = recent.rev().take_while(|operation| operation.attempted() >= self.newest());
        let (mut well, mut badly) = (0, 0);
        for end in current.filter_map(|operation| operation.end) {
            *(if end == End::Succeeded { &mut well } else { &mut badly }) += 1;
        }
        (well.min(HEALTHY_REPEATS), badly.min(FAILED_REPEATS))
    }

    pub fn awaits_retry(&self) -> bool {
        self.pending().is_some()
            && self.view.state.as_ref().is_some_and(|state| state.retry_due)
            && !self.has_delivered(self.newest())
    }

    pub fn is_looping(&self) -> bool {
        let (well, badly) = self.repeats();
        well == HEALTHY_REPEATS || badly == FAILED_REPEATS
    }

    /// The pending sync, unless the application is looping and no person asked for the sync.
    pub fn meaningful_sync(&self) -> Option<&Operation> {
        self.pending().filter(|operation| !self.is_looping() || operation.is_by_person())
    }
}

impl Trace {
    pub fn is_done(&self, app: &ApplicationHistory) -> bool {
        app.snapshot(app.newest(), &self.excuses()).is_done()
    }

    pub fn rollout_state(&self, app: &ApplicationHistory) -> RolloutState {
        app.snapshot(app.newest(), &self.excuses()).state(|| self.access(app, Initiator::Automated, self.now))
    }

    pub fn sync_has_cause_to_wait(&self, app: &ApplicationHistory, operation: &Operation) -> bool {
        let state = app.view.state.as_ref().filter(|_| !operation.sync_results.is_empty());
        if state.is_some_and(|state| state.phase == Phase::Terminating) {
            return false;
        }
        if self.access(app, self.initiator(app, operation), self.now) != Access::Open {
            return true;
        }
        let Some(state) = state else { return false };
        let excuses = self.excuses();
        let awaits_approval = !app.view.deletion_approved
            && app.view.resources.iter().any(|resource| {
                excuses.is_surplus(app, resource)
                    && excuses.is_marked(&app.view, &resource.key, "Prune=confirm")
            });
        let mut running = state.results.iter().filter(|result| result.phase == Phase::Running);
        state.retry_due || awaits_approval || running.any(|result| self.is_unfinished(app, &result.key))
    }

    /// Whether one of the application's resources is known not to be ready.
    pub fn awaits_resource(&self, app: &ApplicationHistory) -> bool {
        app.view.resources.iter().any(|resource| self.is_unfinished(app, &resource.key))
    }

    fn is_unfinished(&self, parent: &ApplicationHistory, key: &Key) -> bool {
        let Some(object) = self.objects.live(key) else { return false };
        if let Some(work) = object.work {
            return matches!(work, Work::Pending | Work::Expiring);
        }
        if let Some(child) = self.applications.get(key.name()).filter(|_| key.is_argocd("Application")) {
            return child.view.health != Health::Healthy || child.view.sync != SyncStatus::Synced;
        }
        let health = parent.view.resources.iter().find(|resource| resource.key == *key);
        health.is_some_and(|resource| matches!(resource.health, Health::Progressing | Health::Suspended))
    }
}
