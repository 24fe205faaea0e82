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

crate::display_as_serialized!(State);

/// A cause that is no registered fault, and that a fixture can bring about again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    Gate,
    Window,
    Unready,
    Degraded,
    FailedHook,
    RunningHook,
    Surplus,
    SourceError,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub application: Option<String>,
    pub state: State,
    pub is_unsafe: bool,
    /// An id in the register.
    pub fault: Option<&'static str>,
    pub hold: Option<Hold>,
    /// Whole sentences.
    pub message: String,
    /// What to do or to fetch next, as a sentence. A command in it is the last thing, after a line break.
    pub fix: Option<String>,
}

impl Finding {
    pub fn new(state: State, application: Option<&str>, message: String) -> Self {
        Self {
            application: application.map(str::to_owned),
            state,
            is_unsafe: false,
            fault: None,
            hold: None,
            message,
            fix: None,
        }
    }

    pub fn fault(self, fault: &'static str) -> Self {
        Self { fault: Some(fault), ..self }
    }

    pub fn hold(self, hold: Hold) -> Self {
        Self { hold: Some(hold), ..self }
    }

    pub fn advise(self, words: impl Into<String>) -> Self {
        Self { fix: Some(words.into()), ..self }
    }

    /// Every word of the command is quoted, so that a name from a dump stays text in a shell.
    pub fn run(self, words: &str, command: &[&str]) -> Self {
        let command = shlex::Quoter::new().allow_nul(true).join(command.iter().copied()).unwrap_or_default();
        self.advise(format!("{words}\n{}", command.replace(char::is_control, " ")))
    }

    /// The evidence is that of a fault which this version is not known to have.
    pub(super) fn doubt(&mut self) {
        if let Some(fault) = self.fault.take() {
            self.message += &format!(" That is how {fault} shows, but this version is not known to have it.");
            self.state = if self.state == State::Stuck { State::Unknown } else { self.state };
        }
    }
}
