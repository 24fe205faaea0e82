//! Writes a scenario's steps, and plays the person at each manual gate.

use rollcheck_core::history::Fate;
use rollcheck_scenario::builder::{Is, Step};
use rollcheck_scenario::fixture::FIRST_COMMIT;

use super::applications::{RehearsedApplication, RehearsedSet};

pub struct Script<'a> {
    rehearsed: &'a RehearsedSet<'a>,
    /// The name of the newest commit.
    commit: &'static str,
    pub steps: Vec<Step>,
}

impl<'a> Script<'a> {
    pub fn new(rehearsed: &'a RehearsedSet<'a>) -> Self {
        Self { rehearsed, commit: FIRST_COMMIT, steps: Vec::new() }
    }

    pub fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub fn settle(self) -> Self {
        self.then(Step::Settle)
    }

    pub fn decide(self, fate: Fate, apps: &[&RehearsedApplication]) -> Self {
        self.then(Step::decide(fate, apps.iter().map(|app| app.stand_in())))
    }

    pub fn start(self) -> Self {
        let all = Vec::from_iter(&self.rehearsed.apps);
        self.then(Step::Start).wait(&all, &[Is::Compared(FIRST_COMMIT)])
    }

    pub fn wait(self, apps: &[&RehearsedApplication], state: &[Is]) -> Self {
        self.then(Step::wait(apps.iter().map(|app| &app.name), state))
    }

    pub fn expect_untouched(self, apps: &[&RehearsedApplication]) -> Self {
        self.expect(apps, &[Is::Applied("none")])
    }

    pub fn expect(self, apps: &[&RehearsedApplication], state: &[Is]) -> Self {
        if apps.is_empty() { self } else { self.then(Step::expect(apps.iter().map(|app| &app.name), state)) }
    }

    /// Adds a commit that changes every application.
    pub fn commit(mut self, name: &'static str, remove: &[String]) -> Self {
        let files = self.rehearsed.apps.iter().map(RehearsedApplication::stand_in_file).collect();
        self.commit = name;
        self.then(Step::commit(name, files, remove.to_vec()))
    }

    /// Syncs a step by hand, if it is a manual gate.
    pub fn open(self, step: usize) -> Self {
        if !self.rehearsed.set.is_manual(step) {
            return self;
        }
        let (apps, state) = (self.rehearsed.in_step(step), [Is::Compared(self.commit)]);
        let syncs = apps.iter().map(|app| Step::sync_by_hand(&app.name, &["--async"]));
        syncs.fold(self.wait(&apps, &state).settle(), Self::then)
    }

    pub fn finish(self, step: usize) -> Self {
        let (apps, state) = (self.rehearsed.in_step(step), [Is::Applied(self.commit), Is::Done]);
        self.wait(&apps, &state)
    }

    /// Takes the newest commit through these steps.
    pub fn roll(self, steps: impl std::ops::RangeBounds<usize>) -> Self {
        let steps = self.rehearsed.steps().into_iter().filter(|step| steps.contains(step));
        steps.fold(self, |script, step| script.open(step).finish(step))
    }
}
