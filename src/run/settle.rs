//! Waits for a state, or shows that it will never come. Time only paces the rounds here; it decides nothing.

use std::time::Duration;

use rollcheck_core::history::Purpose;
use rollcheck_scenario::fixture::Condition;
use tokio::time::timeout;

use super::Error;
use super::play::Player;

/// How long Argo CD is left to itself before a round nudges it.
const PATIENCE_MILLIS: u64 = 1_000;
/// The shorter wait before a round while the scenario is settling.
const BREATH_MILLIS: u64 = 300;
/// The gap between quiet rounds, which must span a minimum time before they count as a standstill.
const PACE_MILLIS: u64 = 1_400;
/// The silence before each witness.
const WITNESS_MILLIS: u64 = 900;

impl Player<'_> {
    pub async fn settle(&self) -> Result<(), Error> {
        let mut changes = self.journal.subscribe();
        while !self.journal.settle() {
            let silence = if self.journal.state().trace.is_finished() { 0 } else { BREATH_MILLIS };
            match self.until_next_round(silence) {
                Duration::ZERO => self.nudge().await?,
                pause => drop(timeout(pause, changes.changed()).await),
            }
        }
        Ok(())
    }

    /// Returns what is unmet if the cluster comes to a standstill first.
    pub async fn wait(&self, condition: &Condition, nudge: bool) -> Result<Option<String>, Error> {
        let mut changes = self.journal.subscribe();
        loop {
            changes.mark_unchanged();
            let has_stood_still = self.journal.state().trace.has_stood_still();
            let Some(unmet) = self.first_unmet(condition).await? else { return Ok(None) };
            self.activity.detail(&format!("waiting, as {unmet}"));
            let may_nudge = nudge && self.paused.is_empty();
            // A step deadline that was made longer also covers a longer series of retries.
            let is_retrying = self.journal.state().trace.has_retries_within(self.step_deadline.as_secs());
            if may_nudge && has_stood_still && !is_retrying && self.journal.settle() {
                return Ok(Some(unmet + &self.quoted_error()));
            }
            match self.until_next_round(PATIENCE_MILLIS) {
                Duration::ZERO if may_nudge => self.nudge().await?,
                // An object that no watch covers is read again now and then.
                Duration::ZERO => {
                    drop(timeout(Duration::from_millis(PATIENCE_MILLIS), changes.changed()).await)
                }
                pause => drop(timeout(pause, changes.changed()).await),
            }
        }
    }

    /// What Argo CD itself reports of the first application that has an error, which is often why a state never came.
    fn quoted_error(&self) -> String {
        let trace = &self.journal.state().trace;
        let error = trace.live_applications().find_map(|app| {
            Some(format!("; Argo CD says of {}: {}", trace.header.short(&app.view.name), app.error()?))
        });
        error.unwrap_or_default()
    }

    async fn nudge(&self) -> Result<(), Error> {
        if self.wants_witness() { self.witness().await } else { self.barrier(Purpose::Nudge).await }
    }

    fn wants_witness(&self) -> bool {
        self.paused.is_empty() && self.journal.state().trace.wants_witness()
    }

    fn until_next_round(&self, silence: u64) -> Duration {
        let wants_witness = self.wants_witness();
        let trace = &self.journal.state().trace;
        let due = match trace.last_quiet_round() {
            Some(ended) => ended.t + PACE_MILLIS,
            None if wants_witness => trace.last_witness().unwrap_or(trace.last_progress()).t + WITNESS_MILLIS,
            None => trace.last_progress().t + silence,
        };
        Duration::from_millis(due.saturating_sub(self.journal.millis()))
    }
}
