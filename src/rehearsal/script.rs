//! Writes a scenario's steps, and plays the person at each manual gate.

use serde_json::{Value, json};

use super::cast::{Cast, Role};

pub struct Script<'a> {
    cast: &'a Cast<'a>,
    /// The newest.
    commit: &'static str,
    pub steps: Vec<Value>,
}

impl<'a> Script<'a> {
    pub fn new(cast: &'a Cast<'a>) -> Self {
        Self { cast, commit: crate::fixture::FIRST_COMMIT, steps: Vec::new() }
    }

    pub fn then(mut self, step: Value) -> Self {
        self.steps.push(step);
        self
    }

    pub fn settle(self) -> Self {
        self.then(json!("settle"))
    }

    /// `verb` is `hold`, `release` or `fail`.
    pub fn decide(self, verb: &str, roles: &[&Role]) -> Self {
        self.then(json!({verb: Vec::from_iter(roles.iter().map(|role| role.stand_in()))}))
    }

    pub fn start(self) -> Self {
        let all: Vec<_> = self.cast.roles.iter().collect();
        self.then(json!("start")).wait(&all, json!({"compared": "A"}))
    }

    pub fn wait(self, roles: &[&Role], state: Value) -> Self {
        self.then(json!({"wait": condition(roles, &state)}))
    }

    pub fn expect_untouched(self, roles: &[&Role]) -> Self {
        self.expect(roles, json!({"applied": "none"}))
    }

    pub fn expect(self, roles: &[&Role], state: Value) -> Self {
        if roles.is_empty() { self } else { self.then(json!({"expect": condition(roles, &state)})) }
    }

    /// Changes every application.
    pub fn commit(mut self, name: &'static str, remove: &[&str]) -> Self {
        let files: serde_json::Map<_, _> = self.cast.roles.iter().map(Role::stand_in_file).collect();
        let mut commit = json!({"name": name, "files": files});
        if !remove.is_empty() {
            commit["remove"] = json!(remove);
        }
        self.commit = name;
        self.then(json!({"commit": commit}))
    }

    /// Syncs a step by hand, if it is a manual gate.
    pub fn open(mut self, step: usize) -> Self {
        if self.cast.set.is_manual(step) {
            let (roles, state) = (self.cast.in_step(step), json!({"compared": self.commit}));
            self = self.wait(&roles, state).settle();
            for role in roles {
                self = self.then(
                    json!({"argocd": {"args": ["app", "sync", "--async", format!("${{id}}-{}", role.name)]}}),
                );
            }
        }
        self
    }

    pub fn finish(self, step: usize) -> Self {
        let (roles, state) = (self.cast.in_step(step), json!({"applied": self.commit, "done": true}));
        self.wait(&roles, state)
    }

    /// Takes the newest commit through these steps.
    pub fn roll(self, steps: impl std::ops::RangeBounds<usize>) -> Self {
        let steps = self.cast.steps().into_iter().filter(|step| steps.contains(step));
        steps.fold(self, |script, step| script.open(step).finish(step))
    }
}

fn condition(roles: &[&Role], state: &Value) -> Value {
    Value::Object(roles.iter().map(|role| (role.name.clone(), state.clone())).collect())
}
