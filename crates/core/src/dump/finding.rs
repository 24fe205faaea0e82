//! One reason why a rollout is where it is.

use jiff::Timestamp;
use serde::Serialize;

use crate::history::Key;

/// The gravest first. A step in which anything moves is moving, whatever else it waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Stuck,
    Unknown,
    Moving,
    /// By design.
    Waiting,
    Done,
}

/// What a fixture must bring about, for a rollout to be held in the same way again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Gate,
    Window,
    Unready,
    Degraded,
    FailedHook,
    RunningHook,
    SourceError,
    /// A resource leaves git, and is not pruned.
    Surplus,
    /// The same, with `Prune=false`.
    KeptSurplus,
    MissingKind,
    Drift,
    TemplateEdit,
    /// A sync has to wait at its start.
    DelayedSync,
    RetryAfterSyncByHand,
    SelectiveSync,
    NoResources,
    OverlappingSteps,
    /// A commit removes the resource that failed to apply.
    FailureRemoved,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wait {
    /// The epoch if the dump does not say.
    pub since: Timestamp,
    pub patience: Patience,
}

/// For how many seconds a wait is usual.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// It waits for a person or for a window, which may take any time.
    ByDesign,
    /// Past this, it is stuck for the cause that the finding gives.
    StuckAfter(u64),
    /// Past this, something holds it that the dump does not show.
    UnknownAfter(u64),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub application: Option<String>,
    pub state: State,
    pub is_unsafe: bool,
    /// An id in the register.
    pub fault: Option<String>,
    pub cause: Option<Cause>,
    /// Whole sentences.
    pub message: String,
    /// What to do or to fetch next, as a sentence. A command in it is the last thing, after a line break.
    pub fix: Option<String>,
    /// Without one, a finding that is `Moving` or `Waiting` is not believed.
    pub wait: Option<Wait>,
    /// The wait's length in seconds, once [`super::Context::age`] has worked it out.
    pub age: Option<u64>,
    /// The resources that would tell more, which the dump lacks.
    pub lacks: Vec<Key>,
}

impl Finding {
    /// A finding about a set as a whole.
    pub fn new(state: State, message: impl Into<String>) -> Self {
        let message = message.into();
        let (application, is_unsafe, fault, cause, fix, wait, age, lacks) = Default::default();
        Self { application, state, is_unsafe, fault, cause, message, fix, wait, age, lacks }
    }

    pub fn since(self, since: Timestamp, patience: Patience) -> Self {
        Self { wait: Some(Wait { since, patience }), ..self }
    }

    pub fn cause(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    pub fn advise(self, words: impl Into<String>) -> Self {
        Self { fix: Some(words.into()), ..self }
    }

    /// Every word of the command is quoted, so that a name from a dump stays text in a shell.
    pub fn run(self, words: &str, command: &[&str]) -> Self {
        self.advise(format!("{words}\n{}", quoted(command)))
    }

    /// Adds a command to run once the one before has succeeded.
    pub fn then(self, command: &[&str]) -> Self {
        Self { fix: self.fix.map(|fix| format!("{fix} && {}", quoted(command))), ..self }
    }

    /// Advises `kubectl get`, for what the dump lacks.
    pub fn fetch(self, words: &str, what: &[&str]) -> Self {
        self.run(words, &[&["kubectl", "get"], what, &["-o", "yaml"]].concat())
    }
}

fn quoted(command: &[&str]) -> String {
    let line = shlex::Quoter::new().allow_nul(true).join(command.iter().copied()).unwrap_or_default();
    line.replace(char::is_control, " ")
}
