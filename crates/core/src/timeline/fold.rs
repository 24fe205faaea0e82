//! Replays a history, and asks the reference after each event.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::allowance::Turn;
use super::{Allowance, Group, Lane, Mark, MarkKind, Phase, Timeline, describe};
use crate::history::{Event, Health, History, Purpose};
use crate::reference::{self, Access, Initiator, RolloutState};
use crate::trace::{ApplicationHistory, Rollouts, Trace};

/// Sorts as the groups are shown.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// An application that no step selects has the step `UNMATCHED`, and so comes last in its set.
    Rollout {
        set: String,
        step: usize,
    },
    Outside,
}

const UNMATCHED: usize = usize::MAX;

/// What the reference needs to know of one application.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Reading {
    rollout_state: RolloutState,
    is_shut: bool,
    is_syncing: bool,
    is_unready: bool,
    is_deleting: bool,
}

struct Fold {
    trace: Trace,
    rollouts: Rollouts,
    readings: HashMap<String, Reading>,
    turns: HashMap<String, Turn>,
    /// Where each application last was.
    places: HashMap<String, Place>,
    lanes: BTreeMap<String, Lane>,
    marks: Vec<Mark>,
}

impl Timeline {
    pub fn of(history: &History) -> Self {
        let mut fold = Fold {
            trace: Trace::new(history.header.clone()),
            rollouts: Rollouts::new(),
            readings: HashMap::new(),
            turns: HashMap::new(),
            places: HashMap::new(),
            lanes: BTreeMap::new(),
            marks: Vec::new(),
        };
        for (line, record) in &history.records {
            let regroups = fold.regroups(&record.event);
            fold.trace.push(*line, record);
            fold.follow(&record.event, regroups);
            if matches!(record.event, Event::End { .. }) {
                break;
            }
        }
        fold.finish()
    }
}

impl Fold {
    /// Whether the event can alter who is in which step.
    fn regroups(&self, event: &Event) -> bool {
        match event {
            Event::Application(view) => self.trace.applications.get(&view.name).is_none_or(|app| {
                let old = &app.view;
                !app.exists
                    || (&old.labels, &old.set, old.deleting) != (&view.labels, &view.set, view.deleting)
            }),
            Event::Gone { key, .. } => key.group() == rollcheck_argocd::GROUP,
            other => matches!(other, Event::Set(_)),
        }
    }

    fn follow(&mut self, event: &Event, regroups: bool) {
        let at = self.trace.now;
        self.mark(event);
        // Reading every application after every event would take quadratic time in a large rollout.
        let concerned: Vec<String> = match event {
            Event::Application(view) => vec![view.name.clone()],
            Event::Gone { key, .. } if key.is_argocd("Application") => vec![key.name().to_owned()],
            Event::Claim { application, status } => {
                return self
                    .lanes
                    .entry(application.clone())
                    .or_default()
                    .claim
                    .set(at, status.clone().map(String::from));
            }
            Event::Commit { .. } | Event::Project(_) | Event::Kind { .. } | Event::BarrierEnded => {
                self.trace.applications.keys().cloned().collect()
            }
            _ => Vec::new(),
        };
        let mut has_moved = regroups;
        for name in &concerned {
            has_moved |= self.read(name);
        }
        if regroups {
            self.rollouts = self.trace.rollouts();
        }
        let turned = if has_moved { self.take_turns(regroups) } else { Vec::new() };
        for name in concerned.iter().chain(&turned) {
            self.draw(name);
        }
    }

    fn mark(&mut self, event: &Event) {
        let (kind, label) = match event {
            Event::Commit { name, .. } => (MarkKind::Commit, name.clone()),
            Event::BarrierBegan { purpose: Purpose::Nudge } => (MarkKind::Nudge, "nudge".to_owned()),
            Event::Edit { .. }
            | Event::Decide { .. }
            | Event::Control { .. }
            | Event::Lag { .. }
            | Event::Git { .. }
            | Event::Cli { .. } => (MarkKind::Other, describe(&self.trace.header, event)),
            _ => return,
        };
        self.marks.push(Mark { at: self.trace.now, kind, label });
    }

    /// Updates the application's reading and tracks. Returns whether its rollout state has changed.
    fn read(&mut self, name: &str) -> bool {
        let app = self.trace.applications.get(name).filter(|app| app.exists);
        let reading = app.map(|app| Reading {
            rollout_state: match self.trace.rollout_state(app) {
                RolloutState::NeedsResync if has_just_synced(app, &self.trace) => RolloutState::InFlight,
                rollout_state => rollout_state,
            },
            is_shut: self.trace.access(app, Initiator::Automated, self.trace.now) == Access::Shut,
            is_syncing: app.pending().is_some(),
            is_unready: app.view.health == Health::Progressing,
            is_deleting: app.view.deleting,
        });
        let (at, lane) = (self.trace.now, self.lanes.entry(name.to_owned()).or_default());
        lane.sync.set(at, app.zip(reading).and_then(|(app, reading)| sync_word(app, reading.is_shut)));
        lane.health.set(at, app.map(|app| app.view.health.to_string()).filter(|word| !word.is_empty()));
        lane.window.set(at, reading.filter(|reading| reading.is_shut).map(|_| "shut".to_owned()));
        let before = match reading {
            Some(reading) => self.readings.insert(name.to_owned(), reading),
            None => self.readings.remove(name),
        };
        before.map(|reading| reading.rollout_state) != reading.map(|reading| reading.rollout_state)
    }

    /// Works out each application's turn anew, and returns the names of those whose turn has changed.
    fn take_turns(&mut self, regroups: bool) -> Vec<String> {
        let rollout_state = |name: &str| {
            self.readings.get(name).map_or(RolloutState::Blocked, |reading| reading.rollout_state)
        };
        let mut turns = Vec::new();
        for (set, rollout) in &self.rollouts {
            let plan = &rollout.plan;
            let (open, due) = reference::next(plan, rollout_state).unwrap_or((plan.steps.len(), Vec::new()));
            let due: HashSet<&str> = due.into_iter().collect();
            let steps = plan.steps.iter().enumerate().map(|(index, step)| (index, &step.applications));
            for (index, names) in steps.chain([(UNMATCHED, &plan.unmatched)]) {
                turns.extend(names.iter().map(|name| match plan.steps.get(index) {
                    Some(_) if index > open => (name, Turn::Behind(open + 1)),
                    _ if due.contains(name.as_str()) => (name, Turn::Due),
                    Some(step) if step.limit > 0 => (name, Turn::Queued),
                    _ => (name, Turn::Manual),
                }));
                let place = Place::Rollout { set: set.clone(), step: index };
                for name in names
                    .iter()
                    .filter(|name| regroups && self.places.get(*name) != Some(&place))
                    .collect::<Vec<_>>()
                {
                    self.places.insert(name.clone(), place.clone());
                }
            }
        }
        let mut turned = Vec::new();
        if regroups {
            let governed: HashSet<&String> = turns.iter().map(|(name, _)| *name).collect();
            turned.extend(self.turns.extract_if(|name, _| !governed.contains(name)).map(|(name, _)| name));
        }
        for (name, turn) in turns {
            if self.turns.get(name) != Some(&turn) {
                self.turns.insert(name.clone(), turn);
                turned.push(name.clone());
            }
        }
        turned
    }

    fn draw(&mut self, name: &str) {
        let Some(lane) = self.lanes.get_mut(name) else { return };
        let turn = self.turns.get(name).copied().unwrap_or(Turn::Ungoverned);
        let (allowed, phase) = match self.readings.get(name) {
            None => (None, None),
            Some(reading) if reading.is_deleting => (None, Some(Phase::Deleting)),
            Some(reading) => {
                let allowed = Allowance::of(reading.rollout_state, turn, reading.is_shut);
                (Some(allowed), Some(Phase::of(allowed, reading.is_syncing, reading.is_unready)))
            }
        };
        lane.allowed.set(self.trace.now, allowed);
        lane.phase.set(self.trace.now, phase);
    }

    fn finish(self) -> Timeline {
        let (trace, mut places) = (&self.trace, BTreeMap::<Place, Vec<Lane>>::new());
        for (name, mut lane) in self.lanes {
            let Some(app) = trace.applications.get(&name) else { continue };
            lane.name = trace.header.short(&name).to_owned();
            for apply in app.applies(&trace.objects) {
                let sync_result = apply.applied.sync_result;
                let commit = trace.repository.name(sync_result.commit).unwrap_or("?");
                let change = app
                    .generations
                    .change_at(sync_result.generation)
                    .and_then(|change| trace.changes.get(change));
                let is_edit = sync_result.generation > 1 && change.is_some_and(|change| change.is_edit());
                let label = if is_edit { format!("{commit}, edited") } else { commit.to_owned() };
                lane.revision.set(apply.applied.write.at, Some(label));
            }
            if !app.exists {
                lane.revision.set(lane.phase.changes().last().map_or(trace.now, |(at, _)| at), None);
            }
            places.entry(self.places.get(&name).cloned().unwrap_or(Place::Outside)).or_default().push(lane);
        }
        let is_all_outside = places.keys().all(|place| *place == Place::Outside);
        let group = |(place, lanes)| {
            let (title, step) = match place {
                Place::Outside if is_all_outside => ("Applications".to_owned(), None),
                Place::Outside => ("Outside any rollout".to_owned(), None),
                Place::Rollout { set, step: UNMATCHED } => {
                    (format!("In no step of {}", trace.header.short(&set)), None)
                }
                Place::Rollout { set, step } => {
                    (format!("Step {} of {}", step + 1, trace.header.short(&set)), Some(step + 1))
                }
            };
            Group { title, step, lanes }
        };
        Timeline { end: trace.now, groups: places.into_iter().map(group).collect(), marks: self.marks }
    }
}

/// The event that ends a sync still shows the comparison from before it.
fn has_just_synced(app: &ApplicationHistory, trace: &Trace) -> bool {
    app.operations
        .last()
        .and_then(|operation| operation.sync_results.last())
        .is_some_and(|last| last.at == trace.now)
}

fn sync_word(app: &ApplicationHistory, is_shut: bool) -> Option<String> {
    let word = match app.pending() {
        _ if app.view.deleting => "deleting",
        Some(operation) if operation.is_by_person() => "syncing, by hand",
        Some(_) if is_shut => "asked for",
        Some(_) => "syncing",
        None if app.last_sync_failed() => return Some(format!("{}, sync failed", app.view.sync)),
        None => app.view.sync.as_str(),
    };
    (!word.is_empty()).then(|| word.to_owned())
}
