//! A broken rule, with its evidence and the source of the promise that it breaks.

use serde::{Deserialize, Serialize};

use crate::history::{Application, Basis, History, Rule};
use crate::trace::{ApplicationHistory, Generation, Moment, Threshold, Trace};

/// One way in which a rollout broke a rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Violation {
    pub rule: Rule,
    pub basis: Basis,
    /// The application at fault, without the run's id.
    pub application: Option<String>,
    /// What happened.
    pub message: String,
    /// The id of the promise that was broken. An `expect` has none, nor has a report that was saved without them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub promise: Option<String>,
    /// What should have happened.
    pub should: String,
    /// The page or report that says so.
    pub source: Option<String>,
    /// The lines of the history that show it.
    pub lines: Vec<usize>,
    /// The id of the registered fault that the history shows to be the cause, or `None` for a cause that is not known.
    #[serde(default)]
    pub fault: Option<String>,
}

/// When a violation's evidence was complete.
pub fn moment_of(violation: &Violation, history: &History) -> Option<Moment> {
    let line = *violation.lines.iter().max()?;
    Some(Moment { line, t: history.record(line)?.t })
}

impl Violation {
    /// An `expect` has no promise, so what it expects tells it from the others.
    pub(super) fn identity(&self) -> (Rule, Option<String>, String) {
        (self.rule, self.application.clone(), self.promise.as_ref().unwrap_or(&self.should).clone())
    }
}

/// What a rule promises in one kind of case, and the page or report that says so.
#[derive(Debug, Clone, Copy)]
pub struct Promise {
    /// Reports store it, so it never changes. `should` may be reworded.
    pub id: &'static str,
    pub rule: Rule,
    pub basis: Basis,
    pub source: &'static str,
    pub should: &'static str,
}

pub const PROGRESSIVE_SYNCS: &str =
    "https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/Progressive-Syncs/";
pub const AUTO_SYNC: &str = "https://argo-cd.readthedocs.io/en/stable/user-guide/auto_sync/";
pub const SYNC_OPTIONS: &str = "https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/";
pub const SYNC_WAVES: &str = "https://argo-cd.readthedocs.io/en/stable/user-guide/sync-waves/";

impl Promise {
    pub fn broken(self, application: Option<&str>, message: String, evidence: &[Moment]) -> Violation {
        let mut lines: Vec<usize> = evidence.iter().map(|moment| moment.line).collect();
        lines.sort_unstable();
        lines.dedup();
        Violation {
            rule: self.rule,
            basis: self.basis,
            application: application.map(str::to_owned),
            message,
            promise: Some(self.id.to_owned()),
            should: self.should.to_owned(),
            source: Some(self.source.to_owned()),
            lines,
            fault: None,
        }
    }
}

impl Trace {
    pub(super) fn name_of<'a>(&self, app: &'a ApplicationHistory) -> &'a str {
        self.name_of_view(&app.view)
    }

    pub(super) fn name_of_view<'a>(&self, view: &'a Application) -> &'a str {
        self.header.short(&view.name)
    }

    pub(super) fn label_of(&self, app: &ApplicationHistory, generation: Generation) -> &str {
        let change = app.generations.change_at(generation).and_then(|change| self.changes.get(change));
        // Generation 1 is the application's creation, so the change that caused it would be a confusing label.
        change.filter(|_| generation > 1).map_or("its first manifests", |change| &change.label)
    }
}

/// The proof of a standstill, in words.
pub(super) fn silence(proof: Threshold) -> String {
    format!("nothing moved in {} barrier rounds over {}", proof.rounds, seconds(proof.millis))
}

pub fn seconds(millis: u64) -> String {
    format!("{}.{} s", millis / 1000, millis % 1000 / 100)
}
