//! Writes a scenario's steps, and plays the person at each manual gate.

use serde_json::{Value, json};

use super::applications::{RehearsedApplication, RehearsedSet};

pub struct Script<'a> {
    rehearsed: &'a RehearsedSet<'a>,
    /// The name of the newest commit.
    commit: &'static str,
    pub steps: Vec<Value>,
}

impl<'a> Script<'a> {
    pub fn new(rehearsed: &'a RehearsedSet<'a>) -> Self {
        Self { rehearsed, commit: rollcheck_scenario::fixture::FIRST_COMMIT, steps: Vec::new() }
    }

    pub fn then(mut self, step: Value) -> Self {
        self.steps.push(step);
        self
    }

    pub fn settle(self) -> Self {
        self.then(json!("settle"))
    }

    /// `verb` is `hold`, `release` or `fail`.
    pub fn decide(self, verb: &str, apps: &[&RehearsedApplication]) -> Self {
        self.then(json!({verb: Vec::from_iter(apps.iter().map(|app| app.stand_in()))}))
    }

    pub fn start(self) -> Self {
        let all: Vec<_> = self.rehearsed.apps.iter().collect();
        self.then(json!("start")).wait(&all, json!({"compared": "A"}))
    }

    pub fn wait(self, apps: &[&RehearsedApplication], state: Value) -> Self {
        self.then(json!({"wait": condition(apps, &state)}))
    }

    pub fn expect_untouched(self, apps: &[&RehearsedApplication]) -> Self {
        self.expect(apps, json!({"applied": "none"}))
    }

    pub fn expect(self, apps: &[&RehearsedApplication], state: Value) -> Self {
        if apps.is_empty() { self } else { self.then(json!({"expect": condition(apps, &state)})) }
    }

    /// Adds a commit that changes every application.
    pub fn commit(mut self, name: &'static str, remove: &[&str]) -> Self {
        let files: serde_json::Map<_, _> =
            self.rehearsed.apps.iter().map(RehearsedApplication::stand_in_file).collect();
        let mut commit = json!({"name": name, "files": files});
        if !remove.is_empty() {
            commit["remove"] = json!(remove);
        }
        self.commit = name;
        self.then(json!({"commit": commit}))
    }

    /// Syncs a step by hand, if it is a manual gate.
    pub fn open(mut self, step: usize) -> Self {
        if self.rehearsed.set.is_manual(step) {
            let (apps, state) = (self.rehearsed.in_step(step), json!({"compared": self.commit}));
            self = self.wait(&apps, state).settle();
            for app in apps {
                self = self.then(
                    json!({"argocd": {"args": ["app", "sync", "--async", format!("${{id}}-{}", app.name)]}}),
                );
            }
        }
        self
    }

    pub fn finish(self, step: usize) -> Self {
        let (apps, state) = (self.rehearsed.in_step(step), json!({"applied": self.commit, "done": true}));
        self.wait(&apps, state)
    }

    /// Takes the newest commit through these steps.
    pub fn roll(self, steps: impl std::ops::RangeBounds<usize>) -> Self {
        let steps = self.rehearsed.steps().into_iter().filter(|step| steps.contains(step));
        steps.fold(self, |script, step| script.open(step).finish(step))
    }
}

fn condition(apps: &[&RehearsedApplication], state: &Value) -> Value {
    Value::Object(apps.iter().map(|app| (app.name.clone(), state.clone())).collect())
}
