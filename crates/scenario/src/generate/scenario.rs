//! A scenario in the few terms that exploration varies.

use std::collections::BTreeSet;

use rollcheck_core::history::{Application, Controller, Expression, Fate, StepSpec};

#[derive(Debug, Clone, PartialEq)]
pub struct GeneratedScenario {
    pub apps: Vec<App>,
    pub stages: Vec<Stage>,
    pub policy: Policy,
    pub moves: Vec<Move>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// Also its label `env`.
    pub env: &'static str,
    pub number: usize,
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.env, self.number)
    }
}

/// An application. It always has a ConfigMap, and may have other resources.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct App {
    pub name: Name,
    pub tier: Option<&'static str>,
    pub has_workload: bool,
    pub hook: Option<&'static str>,
    pub extra: Option<Extra>,
    /// It deploys to the second cluster.
    pub is_remote: bool,
}

impl App {
    /// The application with only what selectors read: its name and labels.
    pub fn view(&self) -> Application {
        let labels = [("env", self.name.env)].into_iter().chain(self.tier.map(|tier| ("tier", tier)));
        let labels = labels.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Application { name: self.name.to_string(), labels, ..Application::default() }
    }
}

/// A resource that a commit can drop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Plain,
    /// `Prune=false`.
    Protected,
    /// `Prune=false` and `IgnoreExtraneous`.
    Ignored,
    MissingKind,
    /// A kind with no CRD, marked `SkipDryRunOnMissingResource`.
    SkippedKind,
}

/// A step of the RollingSync. The name keeps it apart from a fixture's steps.
#[derive(Debug, Clone, PartialEq)]
pub struct Stage {
    pub operator: &'static str,
    pub envs: Vec<&'static str>,
    /// The operator of a second expression, on the tier `db`.
    pub tier: Option<&'static str>,
    pub limit: Option<&'static str>,
}

impl Stage {
    pub fn spec(&self) -> StepSpec {
        let expression = |key: &str, operator: &str, values: &[&str]| Expression {
            key: key.to_owned(),
            operator: operator.to_owned(),
            values: values.iter().map(|value| (*value).to_owned()).collect(),
        };
        let mut match_expressions = vec![expression("env", self.operator, &self.envs)];
        match_expressions.extend(self.tier.map(|operator| expression("tier", operator, &["db"])));
        StepSpec { match_expressions, max_update: self.limit.map(str::to_owned) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Plain,
    Automated,
    Pruning,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Workload,
    Hook,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Move {
    Start,
    Settle,
    Decide(Name, Part, Fate),
    Commit {
        touched: Vec<Name>,
        drops_extras: bool,
        is_announced: bool,
    },
    Refresh(Vec<Name>),
    EditTemplate,
    /// The generator leaves the application out until this move.
    Add(Name),
    Remove(Name),
    Shut {
        by_allow_window: bool,
        manual_sync: bool,
        only: Option<Name>,
    },
    Open,
    Drift(Name),
    SyncByHand(Name),
    Pause(Controller),
    Resume(Controller),
    Restart(Controller),
    /// The controller hears nothing of this kind until `CatchUp`.
    Lag(Controller, &'static str),
    CatchUp,
}

impl Move {
    pub fn is_disruptive(&self) -> bool {
        matches!(self, Self::Pause(_) | Self::Resume(_) | Self::Restart(_) | Self::Lag(..) | Self::CatchUp)
    }
}

impl GeneratedScenario {
    pub fn app(&self, name: Name) -> Option<&App> {
        self.apps.iter().find(|app| app.name == name)
    }

    pub fn first_apps(&self) -> BTreeSet<Name> {
        self.apps.iter().map(|app| app.name).filter(|name| !self.moves.contains(&Move::Add(*name))).collect()
    }

    /// Drops the moves that cannot be played where they stand, and ends each pause in time.
    /// `None` if no scenario is left.
    pub fn tidied(mut self) -> Option<Self> {
        loop {
            let mut tidier = Tidier { present: self.first_apps(), ..Tidier::default() };
            if tidier.present.is_empty() || self.stages.is_empty() || !self.moves.contains(&Move::Start) {
                return None;
            }
            // The runner ends each scenario with a `settle`.
            for next in self.moves.iter().chain([&Move::CatchUp, &Move::Settle]) {
                tidier.play(&self, next.clone());
            }
            let mut moves = tidier.moves;
            moves.pop_if(|last| *last == Move::Settle);
            // Repeat until nothing changes, since dropping an `Add` changes which applications exist from the start.
            if moves == self.moves {
                return Some(self);
            }
            self.moves = moves;
        }
    }
}

/// The moves kept so far, and what is certain after them, whatever the controllers do.
#[derive(Default)]
struct Tidier {
    moves: Vec<Move>,
    present: BTreeSet<Name>,
    /// Added since the cluster last settled, so perhaps not made yet.
    unborn: BTreeSet<Name>,
    paused: BTreeSet<Controller>,
    is_shut: bool,
    is_lagging: bool,
}

impl Tidier {
    fn play(&mut self, generated: &GeneratedScenario, mut next: Move) {
        let exists = |name: &Name| self.present.contains(name) && !self.unborn.contains(name);
        match &mut next {
            Move::Commit { touched, .. } => touched.retain(|name| generated.app(*name).is_some()),
            Move::Refresh(names) => names.retain(exists),
            _ => {}
        }
        if !self.allows(generated, &next) {
            return;
        }
        match &next {
            Move::Settle => {
                self.moves.extend(std::mem::take(&mut self.paused).into_iter().map(Move::Resume));
                self.unborn.clear();
            }
            Move::Add(name) => {
                self.present.insert(*name);
                self.unborn.insert(*name);
            }
            Move::Remove(name) => drop(self.present.remove(name)),
            Move::Shut { .. } | Move::Open => self.is_shut = next != Move::Open,
            Move::Pause(controller) => drop(self.paused.insert(*controller)),
            Move::Lag(..) | Move::CatchUp => self.is_lagging = next != Move::CatchUp,
            Move::Resume(controller) | Move::Restart(controller) => drop(self.paused.remove(controller)),
            _ => {}
        }
        self.moves.push(next);
    }

    fn allows(&self, generated: &GeneratedScenario, next: &Move) -> bool {
        let (has_started, is_new) = (self.moves.contains(&Move::Start), !self.moves.contains(next));
        let is_settled = self.moves.last() == Some(&Move::Settle);
        match next {
            Move::Start => is_new,
            Move::Decide(name, part, fate) => {
                let last = self.moves.iter().rev().find_map(|earlier| match earlier {
                    Move::Decide(decided, its_part, fate) if (decided, its_part) == (name, part) => {
                        Some(*fate)
                    }
                    _ => None,
                });
                let has_part =
                    |app: &App| if *part == Part::Hook { app.hook.is_some() } else { app.has_workload };
                generated.app(*name).is_some_and(has_part) && last.unwrap_or(Fate::Release) != *fate
            }
            Move::Shut { only, .. } => !self.is_shut && only.is_none_or(|name| generated.app(name).is_some()),
            _ if !has_started => false,
            Move::Settle => !is_settled,
            Move::Commit { .. } | Move::Restart(_) => true,
            Move::Refresh(names) => !names.is_empty() && !self.paused.contains(&Controller::Application),
            Move::EditTemplate => is_new,
            Move::Add(name) => generated.app(*name).is_some() && is_new,
            // Not with a hook: a deletion that waits for one tests the application controller, and not the rollout.
            Move::Remove(name) => {
                let is_plain = generated.app(*name).is_some_and(|app| app.hook.is_none());
                is_plain && self.present.contains(name) && self.present.len() > 1
            }
            Move::Open => self.is_shut,
            // Only once the cluster has settled, so that a person's action cannot race with a sync.
            Move::Drift(name) | Move::SyncByHand(name) => is_settled && self.present.contains(name),
            Move::Pause(controller) => !self.paused.contains(controller),
            Move::Resume(controller) => self.paused.contains(controller),
            Move::Lag(..) => !self.is_lagging,
            Move::CatchUp => self.is_lagging,
        }
    }
}
