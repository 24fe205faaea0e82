//! The steps of a fixture, as they are written.

use indexmap::IndexMap;
use rollcheck_core::history::{Controller, Fate, Health, SyncStatus};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Files, Window, full_name};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Step {
    Start,
    Commit(Commit),
    Patch {
        object: String,
        merge: Value,
    },
    /// `Kind/name`
    Delete(String),
    /// One barrier round.
    #[serde(rename = "refresh")]
    RefreshAll,
    Refresh(Vec<String>),
    Hold(Vec<String>),
    Release(Vec<String>),
    Fail(Vec<String>),
    Pause(Controller),
    Resume(Controller),
    Restart(Controller),
    Lag {
        controller: Controller,
        kind: &'static str,
    },
    CatchUp,
    Argocd {
        args: Vec<String>,
    },
    Wait(Condition),
    Settle,
    Expect(Condition),
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Commit {
    pub name: String,
    #[serde(skip_serializing_if = "Files::is_empty")]
    pub files: Files,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remove: Vec<String>,
    /// With `Some(false)`, Argo CD is not told of the commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refresh: Option<bool>,
}

/// What is wanted of each application or object, by its name.
type Condition = IndexMap<String, IndexMap<&'static str, Value>>;

/// One thing that a `wait` or an `expect` wants. `docs/fixtures.md` says what each means.
#[derive(Debug, Clone)]
pub enum Is<'a> {
    Existing(bool),
    Sync(SyncStatus),
    Health(Health),
    Syncing(bool),
    /// Its last sync failed.
    Failed,
    /// A commit's name, or `none`.
    Applied(&'a str),
    Compared(&'a str),
    Done,
    HookRuns(usize),
    /// A JSONPath and its text, for an object that is named as `Kind/name`.
    Field(&'static str, &'a str),
}

impl Is<'_> {
    fn entry(&self) -> (&'static str, Value) {
        match self {
            Self::Existing(exists) => ("exists", json!(exists)),
            Self::Sync(status) => ("sync", json!(status)),
            Self::Health(health) => ("health", json!(health)),
            Self::Syncing(is_syncing) => ("syncing", json!(is_syncing)),
            Self::Failed => ("lastSync", json!("Failed")),
            Self::Applied(commit) => ("applied", json!(commit)),
            Self::Compared(commit) => ("compared", json!(commit)),
            Self::Done => ("done", json!(true)),
            Self::HookRuns(count) => ("hookRuns", json!(count)),
            Self::Field(path, text) => (*path, json!(text)),
        }
    }
}

impl Step {
    /// Waits until each of `names` is in `state`.
    pub fn wait(names: impl IntoIterator<Item: ToString>, state: &[Is]) -> Self {
        Self::Wait(condition(names, state))
    }

    pub fn expect(names: impl IntoIterator<Item: ToString>, state: &[Is]) -> Self {
        Self::Expect(condition(names, state))
    }

    pub fn decide(fate: Fate, workloads: impl IntoIterator<Item: ToString>) -> Self {
        let workloads = workloads.into_iter().map(|name| name.to_string()).collect();
        match fate {
            Fate::Hold => Self::Hold(workloads),
            Fate::Release => Self::Release(workloads),
            Fate::Fail => Self::Fail(workloads),
        }
    }

    pub fn commit(name: &str, files: Files, remove: Vec<String>) -> Self {
        Self::Commit(Commit { name: name.to_owned(), files, remove, refresh: None })
    }

    pub fn patch(object: impl Into<String>, merge: Value) -> Self {
        Self::Patch { object: object.into(), merge }
    }

    /// Replaces the sync windows of the scenario's project.
    pub fn set_windows(windows: &[Window]) -> Self {
        let windows = Some(windows).filter(|windows| !windows.is_empty());
        Self::patch("AppProject/${id}", json!({"spec": {"syncWindows": windows}}))
    }

    /// Runs `argocd app sync` on the application with this short name.
    pub fn sync_by_hand(name: &str, flags: &[&str]) -> Self {
        let application = full_name(name);
        let args = [&["app", "sync", &application], flags].concat();
        Self::Argocd { args: args.into_iter().map(str::to_owned).collect() }
    }
}

fn condition(names: impl IntoIterator<Item: ToString>, state: &[Is]) -> Condition {
    let wanted = IndexMap::from_iter(state.iter().map(Is::entry));
    names.into_iter().map(|name| (name.to_string(), wanted.clone())).collect()
}
