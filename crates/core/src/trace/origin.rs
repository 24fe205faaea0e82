//! Who asked for a sync. Anyone can write `initiatedBy`, so a sync is a person's only if a step asked for it.

use std::collections::HashSet;

use crate::history::{Application, Request};

pub const REFERENCE_USER: &str = "rollcheck-reference";
/// The names under which a rollout asks for syncs.
const ROLLOUT_USERS: [&str; 2] = [rollcheck_argocd::ROLLOUT_USER, REFERENCE_USER];
/// With one of these, `argocd app sync` picks its applications itself.
const SELECTORS: [&str; 3] = ["-l", "--selector", "--project"];
const READING_COMMANDS: [&str; 9] =
    ["get", "list", "wait", "diff", "history", "manifests", "resources", "logs", "terminate-op"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A step of the fixture, through the CLI or by writing `operation`.
    Scenario,
    Rollout,
    AutoSync,
    /// Nothing in the history explains the sync.
    Unknown,
}

/// The syncs that the current step asks for.
#[derive(Debug, Default)]
pub struct Requests {
    /// The arguments of its `argocd` command, if that starts syncs.
    command: Vec<String>,
    /// The applications whose `operation` it writes.
    written: HashSet<String>,
    /// The applications whose requested sync has been seen. One request explains only one operation.
    served: HashSet<String>,
}

impl Requests {
    pub fn of_step(argocd: &[String]) -> Self {
        Self { command: if starts_syncs(argocd) { argocd.to_vec() } else { Vec::new() }, ..Self::default() }
    }

    pub fn write_operation(&mut self, application: &str) {
        self.written.insert(application.to_owned());
    }

    /// Whether the step chose the revision. The CLI fills in a revision even where it was given none.
    pub fn names_revision(&self, request: &Request) -> bool {
        let chooses =
            |word: &String| ["rollback", "--revision", "--local"].iter().any(|start| word.starts_with(start));
        if self.command.is_empty() { request.pinned } else { self.command.iter().any(chooses) }
    }

    /// `was_automated`: auto-sync is on, or was turned off so lately that Argo CD may not know.
    pub fn origin(&mut self, view: &Application, request: &Request, was_automated: bool) -> Origin {
        let picks = |word: &String| {
            word.rsplit('/').next() == Some(&view.name) || SELECTORS.iter().any(|flag| word.starts_with(flag))
        };
        let is_asked =
            self.written.contains(&view.name) || !request.automated && self.command.iter().any(picks);
        if ROLLOUT_USERS.contains(&request.username.as_str()) {
            Origin::Rollout
        } else if was_automated && request.automated && request.username.is_empty() {
            Origin::AutoSync
        } else if is_asked && self.served.insert(view.name.clone()) {
            Origin::Scenario
        } else {
            Origin::Unknown
        }
    }
}

/// Whether an `argocd` command may itself write objects, as `app set` and `app delete` do.
pub fn may_edit(argocd: &[String]) -> bool {
    let is_harmless = |word: &String| READING_COMMANDS.contains(&word.as_str());
    !argocd.is_empty() && !starts_syncs(argocd) && !argocd.iter().any(is_harmless)
}

fn starts_syncs(argocd: &[String]) -> bool {
    argocd.iter().any(|word| word == "sync" || word == "rollback")
}
