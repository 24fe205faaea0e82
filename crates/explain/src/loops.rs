//! Tells a loop from a stall, which takes more than one dump.

use std::collections::HashMap;

use jiff::Timestamp;
use rollcheck_argocd::Claim;
use rollcheck_argocd::thresholds::{HANG_SECONDS, LOOP_FLIPS, LOOP_SYNCS};
use rollcheck_core::dump::{App, Context, Finding, Id, Loop, Seen, Set, Symptom};
use rollcheck_core::history::Revision;

use crate::Rollout;
use crate::reasons::ask_faults;

#[derive(Debug, Default)]
pub struct Loops(HashMap<Id, Counts>);

/// What an application has done since it was first compared with its present change.
#[derive(Debug, Default)]
struct Counts {
    change: Revision,
    began: Timestamp,
    syncs: Vec<Timestamp>,
    claim: Option<Claim>,
    /// When its set changed that claim.
    flips: Vec<Timestamp>,
    /// How many of the flips were from Pending back to Waiting.
    restarts: usize,
}

impl Loops {
    pub fn note_application(&mut self, app: &App, now: Timestamp) {
        let counts = self.0.entry(app.id.clone()).or_default();
        if counts.change != app.view.compared {
            *counts = Counts { change: app.view.compared.clone(), began: app.began, ..Counts::default() };
        }
        if std::mem::replace(&mut counts.began, app.began) != app.began {
            counts.syncs.push(now);
        }
    }

    pub fn note_set(&mut self, set: &Set, now: Timestamp) {
        for (name, entry) in &set.entries {
            let counts = self.0.entry(set.id.beside(name)).or_default();
            if let Some(before) =
                counts.claim.replace(entry.status.clone()).filter(|before| *before != entry.status)
            {
                counts.flips.push(now);
                counts.restarts += usize::from(before == Claim::Pending && entry.status == Claim::Waiting);
            }
        }
    }

    /// One for each application that is in a loop.
    pub fn findings(&self, rollout: &Rollout, context: &Context) -> Vec<Finding> {
        let set = context.dump.sets.get(&rollout.id);
        let finding = |name: &String| {
            let id = rollout.id.beside(name);
            let Counts { syncs, flips, restarts, .. } = self.0.get(&id)?;
            let repetition = if goes_on(syncs, LOOP_SYNCS, context) {
                Loop::Syncs(syncs.len())
            } else if goes_on(flips, LOOP_FLIPS, context) {
                Loop::Statuses { count: flips.len(), restarts: *restarts }
            } else {
                return None;
            };
            let seen =
                Seen::new(context.dump.apps.get(&id)?, set.and_then(|set| set.entries.get(name)), context);
            Some(ask_faults(&seen, Symptom::Loop(repetition)).unwrap_or_else(|| repetition.finding(&seen)))
        };
        rollout.applications().filter_map(finding).collect()
    }
}

/// Whether something has happened `bound` times, and has not stopped since.
///
/// A slow sync makes an older controller's status flip for a few seconds, so a loop must last as long as a hang.
fn goes_on(times: &[Timestamp], bound: usize, context: &Context) -> bool {
    let [first, .., last] = times else { return false };
    let rested = context.seconds_since(*last);
    let lasted = context.seconds_since(*first).saturating_sub(rested);
    times.len() >= bound
        && lasted >= HANG_SECONDS
        && rested <= HANG_SECONDS.max(2 * lasted / times.len() as u64)
}
