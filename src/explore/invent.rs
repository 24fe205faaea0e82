//! Draws plots from a seed, preferring those that do something new in the reference's terms.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::forecast::Forecast;
use super::plot::{App, Extra, Move, Name, Part, Plot, Policy, Stage};
use super::state::State;
use crate::history::{Controller, Fate};
use crate::reference::{self, Standing};

const CANDIDATES: usize = 6;
/// Enough for a limit of 2 to bite with a step to follow. Each more slows every barrier round.
const MOST_APPLICATIONS: usize = 4;
/// Plots that pause or restart a controller play one at a time.
const DISRUPTIVE_EVERY: usize = 10;

type Situation = (State, Option<Discriminant<Move>>);

/// It steers by forecasts and never by runs, so one seed gives the same plots on any cluster.
pub struct Inventor {
    dice: Dice,
    drawn: usize,
    candidates: usize,
    met: HashMap<Situation, u32>,
}

impl Inventor {
    pub fn new(seed: u64) -> Self {
        let dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
        Self { dice, drawn: 0, candidates: CANDIDATES, met: HashMap::new() }
    }

    #[cfg(test)]
    pub fn unsteered(seed: u64) -> Self {
        Self { candidates: 1, ..Self::new(seed) }
    }

    /// A situation is worth half as much each time. A state counts for more than a move in it, and a large plot for less.
    fn worth(&self, plot: &Plot) -> u32 {
        let novelty = |own: Situation| {
            let full: u32 = if own.1.is_none() { 4096 } else { 1024 };
            full.unbounded_shr(self.met.get(&own).copied().unwrap_or(0))
        };
        situations(plot).into_iter().map(novelty).sum::<u32>()
            / (plot.moves.len() + 2 * plot.apps.len()) as u32
    }
}

impl Iterator for Inventor {
    type Item = Plot;

    fn next(&mut self) -> Option<Plot> {
        self.drawn += 1;
        let is_disruptive = self.drawn.is_multiple_of(DISRUPTIVE_EVERY);
        let plots = std::iter::repeat_with(|| self.dice.plot(is_disruptive));
        let candidates: Vec<_> = plots.flatten().take(self.candidates).collect();
        let best = candidates.into_iter().max_by_key(|plot| self.worth(plot))?;
        situations(&best).into_iter().for_each(|own| *self.met.entry(own).or_default() += 1);
        Some(best)
    }
}

/// Each state by itself, and with the kind of move that is made in it.
fn situations(plot: &Plot) -> HashSet<Situation> {
    let both =
        |(state, next): (State, Option<&Move>)| [(state.clone(), next.map(discriminant)), (state, None)];
    Forecast::of(plot).into_iter().flat_map(both).collect()
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn percent(&mut self, chance: u32) -> bool {
        self.0.random_ratio(chance, 100)
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        from.choose(&mut self.0).copied()
    }

    fn maybe<T: Copy>(&mut self, chance: u32, from: &[T]) -> Option<T> {
        self.percent(chance).then(|| self.pick(from))?
    }

    fn plot(&mut self, is_disruptive: bool) -> Option<Plot> {
        let envs = self.pick::<&[&str]>(&[&["dev", "prod"], &["dev", "qa", "prod"]])?;
        let stages = envs.iter().map(|env| self.stage(env, envs)).collect::<Vec<_>>();
        let has_tiers = stages.iter().any(|stage| stage.tier.is_some());
        let mut apps = Vec::new();
        for env in envs.iter().chain(self.percent(15).then_some(&"lab")) {
            let size = self.pick(&[0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3])?;
            apps.extend((1..=size).map(|number| self.app(Name { env, number }, has_tiers)));
        }
        let policy = self.maybe(25, &[Policy::Automated, Policy::Pruning, Policy::Pruning]);
        let mut plot = Plot { apps, stages, policy: policy.unwrap_or(Policy::Plain), moves: Vec::new() };
        if plot.apps.len() > MOST_APPLICATIONS {
            return None;
        }
        for _ in 0..self.0.random_range(0..3) {
            plot.moves.extend(self.hindrance(&plot));
        }
        plot.moves.push(Move::Start);
        let acts = self.0.random_range(1..=3);
        let disrupted = is_disruptive.then(|| self.0.random_range(0..acts));
        for act in 0..acts {
            plot.moves.extend(self.percent(85).then_some(Move::Settle));
            let moves = self.act(&plot)?;
            plot.moves.extend(if disrupted == Some(act) { self.disrupt(moves)? } else { moves });
        }
        plot.tidied()
    }

    fn stage(&mut self, env: &'static str, all: &[&'static str]) -> Stage {
        let others = all.iter().copied().filter(|other| *other != env).collect::<Vec<_>>();
        let (operator, envs) = match self.0.random_range(0..100) {
            0..6 => ("In", [env].into_iter().chain(self.pick(&others)).collect()),
            6..14 => ("NotIn", others),
            _ => ("In", vec![env]),
        };
        let limit = self.maybe(40, &["0", "1", "1", "2", "50%", "50%"]);
        Stage { operator, envs, tier: self.maybe(10, &["In", "NotIn", "NotIn"]), limit }
    }

    fn app(&mut self, name: Name, has_tiers: bool) -> App {
        let extras = [Extra::Plain, Extra::Protected, Extra::Ignored, Extra::MissingKind, Extra::SkippedKind];
        App {
            name,
            tier: self.maybe(if has_tiers { 70 } else { 0 }, &["web", "db"]),
            has_workload: self.percent(60),
            hook: self.maybe(20, &["PreSync", "Sync", "PostSync", "PostSync"]),
            extra: self.maybe(25, &extras),
        }
    }

    fn hindrance(&mut self, plot: &Plot) -> Option<Move> {
        let app = self.pick(&plot.apps)?;
        if self.percent(15) {
            let (by_allow_window, manual_sync) = (self.percent(25), self.percent(40));
            return Some(Move::Shut { by_allow_window, manual_sync, only: self.maybe(30, &[app.name]) });
        }
        let part = if app.hook.is_some() && self.percent(75) { Part::Hook } else { Part::Workload };
        Some(Move::Decide(app.name, part, self.pick(&[Fate::Hold, Fate::Hold, Fate::Fail])?))
    }

    /// Takes the rollout as it should stand by now, so that most acts bear on it.
    fn act(&mut self, plot: &Plot) -> Option<Vec<Move>> {
        let reliefs = reliefs(plot);
        if !reliefs.is_empty() && self.percent(40) {
            return Some(vec![reliefs.choose(&mut self.0)?.clone()]);
        }
        let name = self.pick(&plot.apps)?.name;
        let mut moves = Vec::from_iter(self.percent(50).then(|| self.hindrance(plot)).flatten());
        match self.0.random_range(0..100) {
            0..45 => moves.push(self.commit(plot, true)),
            45..60 => {
                let mut order: Vec<_> = plot.apps.iter().map(|app| app.name).collect();
                order.shuffle(&mut self.0);
                order.truncate(self.0.random_range(1..=order.len()));
                moves.extend([self.commit(plot, false), Move::Refresh(order)]);
            }
            60..70 => moves = [self.commit(plot, false)].into_iter().chain(reliefs).collect(),
            70..79 => moves.push(Move::EditTemplate),
            79..85 => moves.push(Move::Add(name)),
            85..90 => moves.push(Move::Remove(name)),
            _ => moves = vec![Move::Settle, Move::Drift(name)],
        }
        Some(moves)
    }

    fn commit(&mut self, plot: &Plot, is_announced: bool) -> Move {
        let share = if self.percent(60) { 100 } else { 55 };
        let touched = plot.apps.iter().map(|app| app.name).filter(|_| self.percent(share)).collect();
        Move::Commit { touched, drops_extras: self.percent(60), is_announced }
    }

    fn disrupt(&mut self, act: Vec<Move>) -> Option<Vec<Move>> {
        let mut both = Controller::BOTH;
        both.shuffle(&mut self.0);
        let [one, other] = both;
        let (before, after) = match self.0.random_range(0..4) {
            0 => (None, vec![Move::Restart(one)]),
            1 => (Some(Move::Pause(one)), vec![Move::Restart(one)]),
            2 => (Some(Move::Pause(one)), vec![Move::Resume(one)]),
            // They take turns, so that each meets the other's work half done.
            _ => (Some(Move::Pause(one)), vec![Move::Pause(other), Move::Resume(one)]),
        };
        Some(before.into_iter().chain(act).chain(after).collect())
    }
}

/// The moves that would lift something that holds the rollout.
fn reliefs(plot: &Plot) -> Vec<Move> {
    let (mut forecast, mut reliefs) = (Forecast::new(plot), Vec::new());
    for past in &plot.moves {
        forecast.play(past);
        match past {
            Move::Decide(name, part, Fate::Hold | Fate::Fail) => {
                reliefs.push(Move::Decide(*name, *part, Fate::Release));
            }
            Move::Shut { .. } => reliefs.push(Move::Open),
            _ => reliefs.retain(|relief| relief != past),
        }
    }
    let plan = forecast.plan();
    let open = reference::next(&plan, |name| forecast.standing(name)).map(|(index, _)| &plan.steps[index]);
    let gated = open.filter(|step| step.limit == 0).into_iter().flat_map(|step| &step.applications);
    let waiting = gated.filter(|name| forecast.standing(name) == Standing::Wanting);
    reliefs.extend(waiting.filter_map(|name| forecast.named(name)).map(Move::SyncByHand));
    reliefs
}
