//! What can happen in a run: the harness's acts, and what its watches saw.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Application, Claim, Controller, Fate, Key, Object, Probe, Project, Rendering, Set, Want};

/// One line of a history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Milliseconds since the run's start.
    pub t: u64,
    /// Counts the events from 1, so that a lost, repeated or moved line shows. Format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub n: Option<usize>,
    #[serde(flatten)]
    pub event: Event,
}

/// The harness records each of its own acts before the cluster can see it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// The fixture's next step begins.
    Step {
        summary: String,
        /// The arguments of the `argocd` command, if the step runs one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        argocd: Vec<String>,
    },
    Commit {
        name: String,
        sha: String,
        /// Each written path, with a salted digest.
        files: BTreeMap<String, String>,
        removed: Vec<String>,
        #[serde(default, skip_serializing_if = "GitRefs::is_main")]
        refs: GitRefs,
    },
    Edit {
        key: Key,
        verb: Verb,
        /// Whether it writes an Application's `operation`, and so asks for a sync.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        syncs: bool,
    },
    Decide {
        target: String,
        fate: Fate,
    },
    Control {
        controller: Controller,
        act: Control,
    },
    /// From here on, a controller's watch events for one kind are held back, or are let through again.
    Lag {
        controller: Controller,
        kind: String,
        behind: bool,
    },
    /// From here on, Argo CD cannot reach the run's repositories, or can again.
    Git {
        reachable: bool,
    },
    Cli {
        args: Vec<String>,
        exit: i32,
        output: String,
    },
    /// Both controllers have answered a witness, and so have taken every event of an Application from before it.
    Witnessed,
    BarrierBegan {
        purpose: Purpose,
    },
    BarrierEnded,
    /// The runner claims that nothing more will happen by itself. The checker verifies the claim.
    Settled,
    Expect {
        application: Option<String>,
        /// `None` only if an old history's description is not understood.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        probe: Option<Probe>,
        /// The probe in words, for people.
        about: String,
        want: Want,
        got: Value,
    },
    /// A step named this object, though the fixture does not declare it and the harness never found it.
    Undeclared {
        kind: String,
        name: String,
    },
    /// A JSONPath matched nothing whenever it was read, and the fixture does not want `null` of it, or it has a `slip`.
    NeverMatched {
        probe: Probe,
        /// A key of the object that the path misses by one letter.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        slip: Option<String>,
    },

    /// Recorded before the commit or the application spec that it renders.
    Rendered(Rendering),
    Application(Box<Application>),
    Set(Set),
    /// What a set's `status.applicationStatus` says of one application.
    Claim {
        application: String,
        status: Option<Claim>,
    },
    Project(Project),
    Object(Object),
    Gone {
        key: Key,
        rv: u64,
    },
    Kind {
        group: String,
        kind: String,
        served: bool,
    },
    /// A watch lost its place, so events are missing from here on.
    Gap {
        stream: String,
        cause: String,
    },

    End {
        ending: Ending,
    },
}

impl Event {
    /// Rewrites each text that another program wrote, and that may so repeat a user's values.
    pub fn edit_messages(&mut self, mut edit: impl FnMut(&str) -> String) {
        match self {
            Self::Set(Set { error: Some(text), .. })
            | Self::End { ending: Ending::Crashed { log: text, .. } }
            | Self::Cli { output: text, .. } => *text = edit(text),
            Self::Application(view) => view.edit_messages(edit),
            _ => {}
        }
    }

    /// The texts that rollcheck made from the fixture's own.
    pub fn fixture_texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Step { summary, argocd } => argocd.iter_mut().chain([summary]).collect(),
            Self::End {
                ending:
                    Ending::Unreached { state: text }
                    | Ending::Deadline { step: text }
                    | Ending::Failed { cause: text },
            } => vec![text],
            Self::Expect { probe, about, .. } => {
                probe.iter_mut().flat_map(Probe::texts).chain([about]).collect()
            }
            Self::NeverMatched { probe, slip } => probe.texts().into_iter().chain(slip).collect(),
            Self::Cli { args, .. } => args.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}

impl Application {
    /// Rewrites each of Argo CD's messages in it. A condition keeps its type.
    pub fn edit_messages(&mut self, mut edit: impl FnMut(&str) -> String) {
        for condition in &mut self.conditions {
            let (kind, message) = rollcheck_argocd::Condition::split(condition);
            *condition = format!("{kind}: {}", edit(message));
        }
        if let Some(state) = &mut self.state {
            state.message = edit(&state.message);
            state.results.iter_mut().for_each(|result| result.message = edit(&result.message));
        }
    }
}

/// In the name of a commit of the source hydrator's, this stands between the dry commit's name and the branch.
pub const HYDRATED_ONTO: char = '@';

/// Where a commit goes. The default is the main branch of the scenario's first repository.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GitRefs {
    /// The name of a further repository.
    pub repo: Option<String>,
    /// A branch other than main.
    pub branch: Option<String>,
    /// Tags that it gets besides its name. A later commit may take one over.
    pub tags: Vec<String>,
}

impl GitRefs {
    pub fn is_main(&self) -> bool {
        *self == Self::default()
    }

    pub fn branch(&self) -> &str {
        self.branch.as_deref().unwrap_or("main")
    }

    /// The URL or the directory of its repository, given that of the first.
    pub fn repository(&self, first: &str) -> String {
        self.repo.as_ref().map_or_else(|| first.to_owned(), |name| format!("{first}-{name}"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Apply,
    Patch,
    Delete,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    Pause,
    Resume,
    Restart,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Tells Argo CD of a change, as a webhook would.
    Announce,
    /// Stands in for the periodic resync.
    Nudge,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "lowercase")]
pub enum Ending {
    /// Every step was played.
    Finished,
    /// The cluster came to a standstill short of a state that the fixture waits for.
    Unreached {
        state: String,
    },
    /// A controller under test crashed, with no other scenario on the cluster.
    Crashed {
        controller: Controller,
        log: String,
    },
    Deadline {
        step: String,
    },
    Interrupted,
    /// The harness or the cluster failed.
    Failed {
        cause: String,
    },
}
