//! One reason why a rollout is where it is.

use serde::Serialize;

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
}

impl Finding {
    /// A finding about a set as a whole.
    pub fn new(state: State, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { application: None, state, is_unsafe: false, fault: None, cause: None, message, fix: None }
    }

    pub fn cause(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    pub fn advise(self, words: impl Into<String>) -> Self {
        Self { fix: Some(words.into()), ..self }
    }

    /// Every word of the command is quoted, so that a name from a dump stays text in a shell.
    pub fn run(self, words: &str, command: &[&str]) -> Self {
        let command = shlex::Quoter::new().allow_nul(true).join(command.iter().copied()).unwrap_or_default();
        self.advise(format!("{words}\n{}", command.replace(char::is_control, " ")))
    }

    /// Advises `kubectl get`, for what the dump lacks.
    pub fn fetch(self, words: &str, what: &[&str]) -> Self {
        self.run(words, &[&["kubectl", "get"], what, &["-o", "yaml"]].concat())
    }
}
