//! Draws scenarios from a seed, preferring those that reach rollout states that earlier ones did not.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rollcheck_core::history::{Controller, Fate};
use rollcheck_core::reference::{self, RolloutState};

use super::forecast::Forecast;
use super::scenario::{App, Extra, GeneratedScenario, Move, Name, Part, Policy, Stage};
use super::state::State;

const CANDIDATES: usize = 6;
/// Enough for `maxUpdate: 2` to hold one back, with a step to follow. Each extra one slows every barrier round.
const MOST_APPLICATIONS: usize = 4;
/// Scenarios that hinder a controller or have a second cluster are few, since they cannot play side by side.
const DISRUPTIVE_EVERY: usize = 6;

/// The kinds whose watch events bear on a rollout.
const LAGS: [(Controller, &str); 5] = [
    (Controller::ApplicationSet, "Application"),
    (Controller::ApplicationSet, "Application"),
    (Controller::Application, "Deployment"),
    (Controller::Application, "ConfigMap"),
    (Controller::Application, "Job"),
];

type Situation = (State, Option<Discriminant<Move>>);

/// Chooses by forecasts and never by the results of runs, so one seed gives the same scenarios on any cluster.
pub struct Generator {
    dice: Dice,
    drawn: usize,
    candidates: usize,
    met: HashMap<Situation, u32>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
        Self { dice, drawn: 0, candidates: CANDIDATES, met: HashMap::new() }
    }

    #[cfg(test)]
    pub fn unsteered(seed: u64) -> Self {
        Self { candidates: 1, ..Self::new(seed) }
    }

    /// Novelty divided by size. A new state counts for more than a new move in a state, and each repeat counts half.
    fn worth(&self, generated: &GeneratedScenario) -> u32 {
        let novelty = |situation: Situation| {
            let full: u32 = if situation.1.is_none() { 4096 } else { 1024 };
            full.unbounded_shr(self.met.get(&situation).copied().unwrap_or(0))
        };
        situations(generated).into_iter().map(novelty).sum::<u32>()
            / (generated.moves.len() + 2 * generated.apps.len()) as u32
    }
}

impl Iterator for Generator {
    type Item = GeneratedScenario;

    fn next(&mut self) -> Option<GeneratedScenario> {
        self.drawn += 1;
        let is_disruptive = self.drawn.is_multiple_of(DISRUPTIVE_EVERY);
        let all_generated = std::iter::repeat_with(|| self.dice.scenario(is_disruptive));
        let candidates: Vec<_> = all_generated.flatten().take(self.candidates).collect();
        let best = candidates.into_iter().max_by_key(|generated| self.worth(generated))?;
        situations(&best).into_iter().for_each(|situation| *self.met.entry(situation).or_default() += 1);
        Some(best)
    }
}

/// Each state by itself, and with the kind of move that is made in it.
fn situations(generated: &GeneratedScenario) -> HashSet<Situation> {
    let both =
        |(state, next): (State, Option<&Move>)| [(state.clone(), next.map(discriminant)), (state, None)];
    Forecast::of(generated).into_iter().flat_map(both).collect()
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

    fn scenario(&mut self, is_disruptive: bool) -> Option<GeneratedScenario> {
        let envs = self.pick::<&[&str]>(&[&["dev", "prod"], &["dev", "qa", "prod"]])?;
        let stages = envs.iter().map(|env| self.stage(env, envs)).collect::<Vec<_>>();
        let has_tiers = stages.iter().any(|stage| stage.tier.is_some());
        let mut apps = Vec::new();
        for env in envs.iter().chain(self.percent(15).then_some(&"lab")) {
            let size = self.pick(&[0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3])?;
            apps.extend((1..=size).map(|number| self.app(Name { env, number }, has_tiers)));
        }
        let remote_env = is_disruptive.then(|| self.maybe(40, envs)).flatten();
        apps.iter_mut().for_each(|app| app.is_remote = Some(app.name.env) == remote_env);
        let policy = self.maybe(25, &[Policy::Automated, Policy::Pruning, Policy::Pruning]);
        let mut generated =
            GeneratedScenario { apps, stages, policy: policy.unwrap_or(Policy::Plain), moves: Vec::new() };
        if generated.apps.len() > MOST_APPLICATIONS {
            return None;
        }
        for _ in 0..self.0.random_range(0..3) {
            generated.moves.extend(self.hindrance(&generated));
        }
        generated.moves.push(Move::Start);
        let acts = self.0.random_range(1..=3);
        let disrupted = is_disruptive.then(|| self.0.random_range(0..acts));
        for act in 0..acts {
            generated.moves.extend(self.percent(85).then_some(Move::Settle));
            let moves = self.act(&generated)?;
            generated.moves.extend(if disrupted == Some(act) { self.disrupt(moves)? } else { moves });
        }
        generated.tidied()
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
            is_remote: false,
        }
    }

    fn hindrance(&mut self, generated: &GeneratedScenario) -> Option<Move> {
        let app = self.pick(&generated.apps)?;
        if self.percent(15) {
            let (by_allow_window, manual_sync) = (self.percent(25), self.percent(40));
            return Some(Move::Shut { by_allow_window, manual_sync, only: self.maybe(30, &[app.name]) });
        }
        let part = if app.hook.is_some() && self.percent(75) { Part::Hook } else { Part::Workload };
        Some(Move::Decide(app.name, part, self.pick(&[Fate::Hold, Fate::Hold, Fate::Fail])?))
    }

    /// Draws the next moves, often ones that lift whatever is forecast to hold the rollout by now.
    fn act(&mut self, generated: &GeneratedScenario) -> Option<Vec<Move>> {
        let reliefs = reliefs(generated);
        if !reliefs.is_empty() && self.percent(40) {
            return Some(vec![reliefs.choose(&mut self.0)?.clone()]);
        }
        let name = self.pick(&generated.apps)?.name;
        let mut moves = Vec::from_iter(self.percent(50).then(|| self.hindrance(generated)).flatten());
        match self.0.random_range(0..100) {
            0..45 => moves.push(self.commit(generated, true)),
            45..60 => {
                let mut order: Vec<_> = generated.apps.iter().map(|app| app.name).collect();
                order.shuffle(&mut self.0);
                order.truncate(self.0.random_range(1..=order.len()));
                moves.extend([self.commit(generated, false), Move::Refresh(order)]);
            }
            60..70 => moves = [self.commit(generated, false)].into_iter().chain(reliefs).collect(),
            70..79 => moves.push(Move::EditTemplate),
            79..85 => moves.push(Move::Add(name)),
            85..90 => moves.push(Move::Remove(name)),
            _ => moves = vec![Move::Settle, Move::Drift(name)],
        }
        Some(moves)
    }

    fn commit(&mut self, generated: &GeneratedScenario, is_announced: bool) -> Move {
        let share = if self.percent(60) { 100 } else { 55 };
        let touched = generated.apps.iter().map(|app| app.name).filter(|_| self.percent(share)).collect();
        Move::Commit { touched, drops_extras: self.percent(60), is_announced }
    }

    fn disrupt(&mut self, act: Vec<Move>) -> Option<Vec<Move>> {
        let mut both = Controller::BOTH;
        both.shuffle(&mut self.0);
        let [one, other] = both;
        let (before, after) = match self.0.random_range(0..10) {
            4.. => (
                self.pick(&LAGS).map(|(controller, kind)| Move::Lag(controller, kind)),
                vec![Move::Settle, Move::CatchUp],
            ),
            0 => (None, vec![Move::Restart(one)]),
            1 => (Some(Move::Pause(one)), vec![Move::Restart(one)]),
            2 => (Some(Move::Pause(one)), vec![Move::Resume(one)]),
            // The controllers take turns, so that each meets the other's work half done.
            _ => (Some(Move::Pause(one)), vec![Move::Pause(other), Move::Resume(one)]),
        };
        Some(before.into_iter().chain(act).chain(after).collect())
    }
}

/// The moves that would lift something that holds the rollout.
fn reliefs(generated: &GeneratedScenario) -> Vec<Move> {
    let (mut forecast, mut reliefs) = (Forecast::new(generated), Vec::new());
    for past in &generated.moves {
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
    let open =
        reference::next(&plan, |name| forecast.rollout_state(name)).map(|(index, _)| &plan.steps[index]);
    let gated = open.filter(|step| step.limit == 0).into_iter().flat_map(|step| &step.applications);
    let waiting = gated.filter(|name| forecast.rollout_state(name) == RolloutState::NeedsSync);
    reliefs.extend(waiting.filter_map(|name| forecast.named(name)).map(Move::SyncByHand));
    reliefs
}
