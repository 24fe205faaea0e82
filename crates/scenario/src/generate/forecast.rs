//! Predicts a correct rollout of a generated scenario. It only steers the search, so it may be rough.

use std::collections::BTreeMap;

use rollcheck_core::history::Fate;
use rollcheck_core::reference::{self, Plan, RolloutState};

use super::scenario::{App, Extra, GeneratedScenario, Move, Name, Part, Policy};
use super::state::{self, State};

pub struct Forecast<'a> {
    generated: &'a GeneratedScenario,
    rollout_states: BTreeMap<Name, RolloutState>,
    fates: BTreeMap<(Name, Part), Fate>,
    dropped: Vec<Name>,
    /// Touched by a commit that Argo CD has not been told of.
    untold: Vec<Name>,
    /// Set while a window blocks syncs: `Some(None)` for all applications, or `Some(Some(name))` for one.
    shut: Option<Option<Name>>,
}

impl<'a> Forecast<'a> {
    pub fn new(generated: &'a GeneratedScenario) -> Self {
        let (rollout_states, fates) = Default::default();
        Self { generated, rollout_states, fates, dropped: Vec::new(), untold: Vec::new(), shut: None }
    }

    /// Each move after the start with the state in which it is made, and then the final state.
    pub fn of(generated: &'a GeneratedScenario) -> Vec<(State, Option<&'a Move>)> {
        let (mut forecast, mut states) = (Self::new(generated), Vec::new());
        for next in generated.moves.iter().map(Some).chain([None]) {
            if !forecast.rollout_states.is_empty() && next != Some(&Move::Settle) {
                states.push((state::of(&forecast.plan(), |name| forecast.rollout_state(name)), next));
            }
            forecast.play(next.unwrap_or(&Move::Settle));
        }
        states
    }

    pub fn plan(&self) -> Plan {
        let present = self.generated.apps.iter().filter(|app| self.rollout_states.contains_key(&app.name));
        let specs: Vec<_> = self.generated.stages.iter().map(super::scenario::Stage::spec).collect();
        Plan::new(&specs, &Vec::from_iter(present.map(App::view)))
    }

    pub fn play(&mut self, next: &Move) {
        match next {
            Move::Start => self
                .rollout_states
                .extend(self.generated.first_apps().iter().map(|name| (*name, RolloutState::NeedsSync))),
            Move::Settle => self.untold.clear(),
            Move::Decide(name, part, fate) => drop(self.fates.insert((*name, *part), *fate)),
            Move::Commit { touched, drops_extras, is_announced } => {
                self.touch(touched);
                self.dropped.extend(touched.iter().filter(|_| *drops_extras));
                if *is_announced { self.untold.clear() } else { self.untold.extend(touched) }
            }
            Move::Refresh(names) => self.untold.retain(|name| !names.contains(name)),
            Move::EditTemplate => self.touch(&Vec::from_iter(self.rollout_states.keys().copied())),
            Move::Add(name) => drop(self.rollout_states.insert(*name, RolloutState::NeedsSync)),
            Move::Remove(name) => drop(self.rollout_states.remove(name)),
            Move::Shut { only, .. } => self.shut = Some(*only),
            Move::Open => self.shut = None,
            Move::Drift(name) => self.touch(&[*name]),
            Move::SyncByHand(name) => self.start(*name),
            Move::Pause(_) | Move::Resume(_) | Move::Restart(_) | Move::Lag(..) | Move::CatchUp => {}
        }
        self.come_to_rest();
    }

    fn touch(&mut self, names: &[Name]) {
        for (_, rollout_state) in self.rollout_states.iter_mut().filter(|(name, _)| names.contains(name)) {
            let is_busy = matches!(rollout_state, RolloutState::InFlight | RolloutState::Superseded);
            *rollout_state = if is_busy { RolloutState::Superseded } else { RolloutState::NeedsSync };
        }
    }

    fn start(&mut self, name: Name) {
        self.rollout_states.entry(name).and_modify(|rollout_state| *rollout_state = RolloutState::InFlight);
    }

    fn come_to_rest(&mut self) {
        loop {
            for app in &self.generated.apps {
                let fate = self.fates.get(&(app.name, Part::Workload));
                let recovers =
                    |state: RolloutState| state == RolloutState::Failed && fate == Some(&Fate::Release);
                if self
                    .rollout_states
                    .get(&app.name)
                    .is_some_and(|state| *state == RolloutState::InFlight || recovers(*state))
                {
                    self.rollout_states.insert(app.name, self.end_of_sync(app));
                }
            }
            let plan = self.plan();
            let due =
                reference::next(&plan, |name| self.rollout_state(name)).map_or(Vec::new(), |(_, due)| due);
            let due: Vec<_> = due.into_iter().filter_map(|name| self.named(name)).collect();
            if due.is_empty() {
                return;
            }
            due.into_iter().for_each(|name| self.start(name));
        }
    }

    fn end_of_sync(&self, app: &App) -> RolloutState {
        let is_dropped = self.dropped.contains(&app.name);
        let is_blocked = match app.extra {
            Some(Extra::MissingKind) => !is_dropped,
            Some(Extra::Plain) => is_dropped && self.generated.policy != Policy::Pruning,
            _ => false,
        };
        let fates = [Part::Workload, Part::Hook].map(|part| self.fates.get(&(app.name, part)).copied());
        if is_blocked || fates.contains(&Some(Fate::Fail)) {
            RolloutState::Failed
        } else if fates.contains(&Some(Fate::Hold)) {
            RolloutState::InFlight
        } else {
            RolloutState::Done
        }
    }

    pub fn named(&self, name: &str) -> Option<Name> {
        self.rollout_states.keys().copied().find(|known| known.to_string() == name)
    }

    pub fn rollout_state(&self, name: &str) -> RolloutState {
        let Some(name) = self.named(name) else { return RolloutState::Blocked };
        let is_shut = self.shut.is_some_and(|only| only.is_none_or(|only| only == name));
        match self.rollout_states[&name] {
            _ if self.untold.contains(&name) => RolloutState::Blocked,
            RolloutState::NeedsSync | RolloutState::Superseded if is_shut => RolloutState::Blocked,
            rollout_state => rollout_state,
        }
    }
}
