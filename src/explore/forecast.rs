//! Where a plot would take a correct rollout. It steers the search and judges nothing, so it may be rough.

use std::collections::BTreeMap;

use super::plot::{App, Extra, Move, Name, Part, Plot, Policy};
use super::state::{self, State};
use crate::history::Fate;
use crate::reference::{self, Plan, Standing};

pub struct Forecast<'a> {
    plot: &'a Plot,
    standings: BTreeMap<Name, Standing>,
    fates: BTreeMap<(Name, Part), Fate>,
    dropped: Vec<Name>,
    /// Touched by a commit that Argo CD has not been told of.
    untold: Vec<Name>,
    /// The application that a window shuts out; inside, `None` is all of them.
    shut: Option<Option<Name>>,
}

impl<'a> Forecast<'a> {
    pub fn new(plot: &'a Plot) -> Self {
        let (standings, fates) = Default::default();
        Self { plot, standings, fates, dropped: Vec::new(), untold: Vec::new(), shut: None }
    }

    /// The state in which each move after the start is made, and the last one.
    pub fn of(plot: &'a Plot) -> Vec<(State, Option<&'a Move>)> {
        let (mut forecast, mut states) = (Self::new(plot), Vec::new());
        for next in plot.moves.iter().map(Some).chain([None]) {
            if !forecast.standings.is_empty() && next != Some(&Move::Settle) {
                states.push((state::of(&forecast.plan(), |name| forecast.standing(name)), next));
            }
            forecast.play(next.unwrap_or(&Move::Settle));
        }
        states
    }

    pub fn plan(&self) -> Plan {
        let present = self.plot.apps.iter().filter(|app| self.standings.contains_key(&app.name));
        let specs: Vec<_> = self.plot.stages.iter().map(super::plot::Stage::spec).collect();
        Plan::new(&specs, &Vec::from_iter(present.map(App::view)))
    }

    pub fn play(&mut self, next: &Move) {
        match next {
            Move::Start => {
                self.standings.extend(self.plot.first_apps().iter().map(|name| (*name, Standing::Wanting)))
            }
            Move::Settle => self.untold.clear(),
            Move::Decide(name, part, fate) => drop(self.fates.insert((*name, *part), *fate)),
            Move::Commit { touched, drops_extras, is_announced } => {
                self.touch(touched);
                self.dropped.extend(touched.iter().filter(|_| *drops_extras));
                if *is_announced { self.untold.clear() } else { self.untold.extend(touched) }
            }
            Move::Refresh(names) => self.untold.retain(|name| !names.contains(name)),
            Move::EditTemplate => self.touch(&Vec::from_iter(self.standings.keys().copied())),
            Move::Add(name) => drop(self.standings.insert(*name, Standing::Wanting)),
            Move::Remove(name) => drop(self.standings.remove(name)),
            Move::Shut { only, .. } => self.shut = Some(*only),
            Move::Open => self.shut = None,
            Move::Drift(name) => self.touch(&[*name]),
            Move::SyncByHand(name) => self.start(*name),
            Move::Pause(_) | Move::Resume(_) | Move::Restart(_) => {}
        }
        self.come_to_rest();
    }

    fn touch(&mut self, names: &[Name]) {
        for (_, standing) in self.standings.iter_mut().filter(|(name, _)| names.contains(name)) {
            let is_busy = matches!(standing, Standing::InFlight | Standing::Superseded);
            *standing = if is_busy { Standing::Superseded } else { Standing::Wanting };
        }
    }

    fn start(&mut self, name: Name) {
        self.standings.entry(name).and_modify(|standing| *standing = Standing::InFlight);
    }

    fn come_to_rest(&mut self) {
        loop {
            for app in &self.plot.apps {
                let fate = self.fates.get(&(app.name, Part::Workload));
                let recovers = |own: Standing| own == Standing::Failed && fate == Some(&Fate::Release);
                if self
                    .standings
                    .get(&app.name)
                    .is_some_and(|own| *own == Standing::InFlight || recovers(*own))
                {
                    self.standings.insert(app.name, self.end_of_sync(app));
                }
            }
            let plan = self.plan();
            let due = reference::next(&plan, |name| self.standing(name)).map_or(Vec::new(), |(_, due)| due);
            let due: Vec<_> = due.into_iter().filter_map(|name| self.named(name)).collect();
            if due.is_empty() {
                return;
            }
            due.into_iter().for_each(|name| self.start(name));
        }
    }

    fn end_of_sync(&self, app: &App) -> Standing {
        let is_dropped = self.dropped.contains(&app.name);
        let is_blocked = match app.extra {
            Some(Extra::MissingKind) => !is_dropped,
            Some(Extra::Plain) => is_dropped && self.plot.policy != Policy::Pruning,
            _ => false,
        };
        let fates = [Part::Workload, Part::Hook].map(|part| self.fates.get(&(app.name, part)).copied());
        if is_blocked || fates.contains(&Some(Fate::Fail)) {
            Standing::Failed
        } else if fates.contains(&Some(Fate::Hold)) {
            Standing::InFlight
        } else {
            Standing::Done
        }
    }

    pub fn named(&self, name: &str) -> Option<Name> {
        self.standings.keys().copied().find(|own| own.to_string() == name)
    }

    pub fn standing(&self, name: &str) -> Standing {
        let Some(name) = self.named(name) else { return Standing::Barred };
        let is_shut = self.shut.is_some_and(|only| only.is_none_or(|only| only == name));
        match self.standings[&name] {
            _ if self.untold.contains(&name) => Standing::Barred,
            Standing::Wanting | Standing::Superseded if is_shut => Standing::Barred,
            standing => standing,
        }
    }
}
