//! The applications that a barrier round need not refresh.

use std::collections::HashSet;

use super::{ApplicationHistory, Trace};
use crate::history::Claim;
use crate::reference::{self, RolloutState};

impl Trace {
    /// The applications that have not changed since the last round refreshed them, and that are done or wait behind
    /// the step that is under way. Another refresh would show nothing new.
    pub fn dormant(&self) -> HashSet<&str> {
        let Some((round, _)) = self.rounds.last().filter(|(began, _)| *began > self.stall_detector.last_act)
        else {
            return HashSet::new();
        };
        let is_untouched = |app: &ApplicationHistory| {
            let itself = self.key_of(app);
            let mut lives = app.keys.iter().chain([&itself]).filter_map(|key| self.objects.life(key));
            let is_parent = app.keys.iter().any(|key| key.group() == crate::argocd::GROUP);
            app.seen < *round && app.pending().is_none() && !is_parent && lives.all(|life| life.seen < *round)
        };
        let mut behind = HashSet::new();
        for rollout in self.rollouts().into_values() {
            let state = |name: &str| {
                self.applications.get(name).map_or(RolloutState::Blocked, |app| self.rollout_state(app))
            };
            let open = reference::next(&rollout.plan, state).map_or(usize::MAX, |(step, _)| step);
            behind.extend(
                rollout
                    .plan
                    .steps
                    .into_iter()
                    .skip(open.saturating_add(1))
                    .flat_map(|step| step.applications),
            );
        }
        let is_idle = |app: &ApplicationHistory| match self.claims.get(&app.view.name) {
            Some(Claim::Waiting) => {
                behind.contains(&app.view.name) && app.compared == app.newest() && app.view.is_compared()
            }
            None | Some(Claim::Healthy) => self.is_done(app) && app.view.out_of_sync().next().is_none(),
            Some(_) => false,
        };
        let dormant =
            self.live_applications().filter(|app| !app.view.deleting && is_untouched(app) && is_idle(app));
        dormant.map(|app| app.view.name.as_str()).collect()
    }
}
