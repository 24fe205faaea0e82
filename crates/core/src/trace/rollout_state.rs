//! Each application's current rollout state, and what its sync waits for.

use rollcheck_argocd::{Finalizer, Removal};

use super::{ApplicationHistory, Operation, Trace};
use crate::history::{Health, Key, Phase, ResultCode, SyncStatus, Work};
use crate::reference::{Access, Initiator, RolloutState};

impl Trace {
    pub fn is_done(&self, app: &ApplicationHistory) -> bool {
        app.snapshot(app.newest(), &self.excuses()).is_done()
    }

    pub fn rollout_state(&self, app: &ApplicationHistory) -> RolloutState {
        app.snapshot(app.newest(), &self.excuses()).state(|| self.access(app, Initiator::Automated, self.now))
    }

    pub fn sync_has_cause_to_wait(&self, app: &ApplicationHistory, operation: &Operation) -> bool {
        if app.view.skips_reconcile {
            return true;
        }
        let state = app.view.state.as_ref().filter(|_| !operation.sync_results.is_empty());
        if state.is_some_and(|state| state.phase == Phase::Terminating) {
            return false;
        }
        if self.access(app, self.initiator(app, operation), self.now) != Access::Open {
            return true;
        }
        let Some(state) = state else { return false };
        if self.has_outlasted_timeout(operation) && !state.retry_due {
            return false;
        }
        let excuses = self.excuses();
        let awaits_approval = !app.view.is_prune_confirmed()
            && app.view.resources.iter().any(|resource| {
                excuses.is_surplus(app, resource)
                    && excuses.live_options(&app.view, &resource.key).on_prune() == Removal::AsksFirst
            });
        let mut running = state.results.iter().filter(|result| result.phase == Phase::Running);
        // The next wave waits until what was pruned has gone.
        let pruned = state.results.iter().filter(|result| result.status == ResultCode::Pruned);
        let awaits_finalizer = pruned
            .filter_map(|result| self.objects.live(&result.key))
            .any(|object| object.deleting && Finalizer::Foreign.is_among(&object.finalizers));
        state.retry_due
            || awaits_approval
            || awaits_finalizer
            || running.any(|result| self.is_unfinished(app, &result.key))
    }

    /// Whether one of the application's resources is known not to be ready.
    pub fn awaits_resource(&self, app: &ApplicationHistory) -> bool {
        app.view.resources.iter().any(|resource| self.is_unfinished(app, &resource.key))
    }

    /// Whether the settings replace Argo CD's idea of when such an object is ready.
    pub fn has_own_health_check(&self, key: &Key) -> bool {
        self.header.settings.keys().any(|name| {
            name == "resource.customizations"
                || name.starts_with("resource.customizations.health.") && name.ends_with(key.kind())
        })
    }

    fn is_unfinished(&self, parent: &ApplicationHistory, key: &Key) -> bool {
        let Some(object) = self.objects.live(key) else { return false };
        if object.marks.ignores_health && object.marks.hook.is_none() {
            return false;
        }
        if let Some(work) = object.work {
            return matches!(work, Work::Pending | Work::Expiring | Work::Suspended);
        }
        if let Some(child) = self.applications.get(key.name()).filter(|_| key.is_argocd("Application")) {
            return child.view.health != Health::Healthy || child.view.sync != SyncStatus::Synced;
        }
        // A hook's health is no part of its application's, and before 3.4 a later wave makes that Missing. Nothing
        // then shows what such a check makes of the object.
        if (object.marks.hook.is_some() || parent.view.health == Health::Missing)
            && self.has_own_health_check(key)
        {
            return true;
        }
        // From 3.0 an Application does not list its resources' health, so its own has to stand in.
        let listed = parent
            .view
            .resources
            .iter()
            .find(|resource| resource.key == *key)
            .map(|resource| &resource.health);
        let has_health = !matches!(key.kind(), "ConfigMap" | "Secret") || self.has_own_health_check(key);
        let health =
            listed.filter(|health| !health.as_str().is_empty()).or(has_health.then_some(&parent.view.health));
        matches!(health, Some(Health::Progressing | Health::Suspended))
    }
}
