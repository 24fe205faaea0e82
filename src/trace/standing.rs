//! Where each application stands now, and what it waits for.

use super::{Course, End, Operation, Trace};
use crate::history::{Key, Work};
use crate::reference::{Access, Initiator, Standing};

/// Argo CD 3.4 syncs up to four times in a healthy rollout; more of the same is a loop.
const HEALTHY_REPEATS: usize = 4;
const FAILED_REPEATS: usize = 2;

impl Course {
    /// How many syncs of the newest level ended well and badly, counted up to where repeats stop meaning anything.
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

    /// Its pending sync, unless that is one more turn of a loop.
    pub fn meaningful_sync(&self) -> Option<&Operation> {
        self.pending().filter(|operation| !self.is_looping() || operation.is_by_person())
    }
}

impl Trace {
    pub fn is_done(&self, course: &Course) -> bool {
        course.compared == course.newest() && course.looks_done(&self.excuses())
    }

    pub fn standing(&self, course: &Course) -> Standing {
        if self.is_done(course) {
            return Standing::Done;
        }
        if course.meaningful_sync().is_some() {
            return Standing::InFlight;
        }
        if course.compared < course.newest() || !matches!(course.view.sync.as_str(), "Synced" | "OutOfSync") {
            return Standing::Barred;
        }
        let tried = course.last_ended().is_some_and(|operation| operation.attempted() >= course.newest());
        if tried && course.last_sync_failed() {
            return Standing::Failed;
        }
        if self.excuses().is_in_sync(course) {
            let has_failed = course.view.health == "Degraded" || course.last_sync_failed();
            return if has_failed { Standing::Failed } else { Standing::InFlight };
        }
        if tried && self.has_only_unpruned_surplus(course) {
            return Standing::Failed;
        }
        if self.access(course, Initiator::Automated, self.now) != Access::Open {
            return Standing::Barred;
        }
        if course.view.health == "Progressing" { Standing::Superseded } else { Standing::Wanting }
    }

    /// A sync that does not prune leaves a surplus behind, and another would leave it too.
    fn has_only_unpruned_surplus(&self, course: &Course) -> bool {
        course.last_ended().is_some_and(|operation| !operation.request.prune)
            && self.excuses().differs_only_in_surplus(course)
    }

    /// Whether its pending sync has a good reason not to end.
    pub fn sync_has_cause_to_wait(&self, course: &Course, operation: &Operation) -> bool {
        let state = course.view.state.as_ref().filter(|_| !operation.listings.is_empty());
        if state.is_some_and(|state| state.phase == "Terminating") {
            return false;
        }
        if self.access(course, self.initiator(course, operation), self.now) != Access::Open {
            return true;
        }
        let Some(state) = state else { return false };
        let excuses = self.excuses();
        let awaits_approval = !course.view.deletion_approved
            && course.view.resources.iter().any(|resource| {
                excuses.is_surplus(course, resource)
                    && excuses.is_marked(&course.view, &resource.key, "Prune=confirm")
            });
        let mut running = state.results.iter().filter(|result| result.phase == "Running");
        state.retry_due || awaits_approval || running.any(|result| self.is_unfinished(course, &result.key))
    }

    /// Whether one of its resources is known not to be ready.
    pub fn awaits_resource(&self, course: &Course) -> bool {
        course.view.resources.iter().any(|resource| self.is_unfinished(course, &resource.key))
    }

    fn is_unfinished(&self, parent: &Course, key: &Key) -> bool {
        let Some(object) = self.objects.live(key) else { return false };
        if let Some(work) = object.work {
            return matches!(work, Work::Pending | Work::Expiring);
        }
        if let Some(child) = self.applications.get(key.name()).filter(|_| key.is_argocd("Application")) {
            return child.view.health != "Healthy" || child.view.sync != "Synced";
        }
        let health = parent.view.resources.iter().find(|resource| resource.key == *key);
        health.is_some_and(|resource| matches!(resource.health.as_str(), "Progressing" | "Suspended"))
    }
}
