//! Tells a loop from a stall, which takes more than one dump.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{Dump, Explained, Finding, Id, State};
use crate::history::{Claim, Revision, SyncStatus};
use crate::trace::{LOOP_FLIPS, LOOP_SYNCS};

/// A slow sync makes an older controller's status flip for a few seconds, and that ends by itself.
const LOOP_SECONDS: i64 = 10;

#[derive(Debug, Default)]
pub struct Repeats(HashMap<Id, Counts>);

/// What an application has done since it was first compared with its present change.
#[derive(Debug, Default)]
struct Counts {
    change: Revision,
    began: Timestamp,
    syncs: Vec<Timestamp>,
    claim: Option<Claim>,
    flips: Vec<Timestamp>,
    is_older_controller: bool,
    resets_from_pending: usize,
}

impl Repeats {
    /// Call it with each new version of an object, once that is in the dump.
    pub fn note(&mut self, dump: &Dump, raw: &serde_json::Value, now: Timestamp) {
        match raw["kind"].as_str() {
            Some("Application") => self.note_application(dump, &Id::of(raw), now),
            Some("ApplicationSet") => self.note_set(dump, &Id::of(raw), now),
            _ => {}
        }
    }

    fn note_application(&mut self, dump: &Dump, id: &Id, now: Timestamp) {
        let Some(app) = dump.apps.get(id) else { return drop(self.0.remove(id)) };
        let counts = self.0.entry(id.clone()).or_default();
        if counts.change != app.view.compared {
            *counts = Counts { change: app.view.compared.clone(), began: app.began, ..Counts::default() };
        }
        if std::mem::replace(&mut counts.began, app.began) != app.began {
            counts.syncs.push(now);
        }
    }

    fn note_set(&mut self, dump: &Dump, id: &Id, now: Timestamp) {
        for (name, entry) in dump.sets.get(id).into_iter().flat_map(|set| &set.entries) {
            let counts =
                self.0.entry(Id { name: name.clone(), namespace: id.namespace.clone() }).or_default();
            counts.is_older_controller = entry.is_of_older_controller;
            if let Some(before) =
                counts.claim.replace(entry.claim.clone()).filter(|before| *before != entry.claim)
            {
                counts.flips.push(now);
                counts.resets_from_pending +=
                    usize::from(before == Claim::Pending && entry.claim == Claim::Waiting);
            }
        }
    }

    /// Adds a finding for each application that is in a loop.
    pub fn report(&self, dump: &Dump, explained: &mut Explained, now: Timestamp) {
        let goes_on = |times: &[Timestamp], bound: usize| match times {
            [first, .., last] if times.len() >= bound => {
                let (lasted, rested) =
                    (last.as_second() - first.as_second(), now.as_second() - last.as_second());
                lasted >= LOOP_SECONDS && rested <= LOOP_SECONDS.max(2 * lasted / times.len() as i64)
            }
            _ => false,
        };
        for name in explained.steps.iter().flat_map(|step| &step.applications) {
            let id = Id { name: name.clone(), namespace: explained.id.namespace.clone() };
            let Some((counts, app)) = self.0.get(&id).zip(dump.apps.get(&id)) else { continue };
            let is_synced = goes_on(&counts.syncs, LOOP_SYNCS);
            let (state, words) = match is_synced {
                true => (
                    State::Stuck,
                    format!(
                        "{name} is in a loop: it has been synced {} times with one change.",
                        counts.syncs.len()
                    ),
                ),
                // The rollout may still get on beneath a status that spins.
                false if goes_on(&counts.flips, LOOP_FLIPS) => (
                    State::Done,
                    format!(
                        "{name} is in a loop: the set has changed its status {} times with nothing new.",
                        counts.flips.len()
                    ),
                ),
                false => continue,
            };
            let fault = match counts.is_older_controller {
                true if app.view.sync == SyncStatus::OutOfSync => {
                    Some(if is_synced { "out-of-sync-synced-for-ever" } else { "out-of-sync-spins-status" })
                }
                false if counts.resets_from_pending > 1 => Some("automated-spins-status"),
                _ => None,
            };
            explained.findings.push(Finding { fault, ..Finding::new(state, Some(name), words) });
        }
        explained.findings.sort_by_key(|own| own.state);
    }
}
