//! Results, and the forms in which people and programs read them.

mod compare;
mod completion;
mod differences;
mod directory;
pub mod evidence;
mod files;
mod html;
mod junit;
pub mod known;
mod lock;
mod logs;
pub mod markdown;
mod matrix;
mod merge;
mod news;
mod outcome;
mod remarks;
mod sketch;
mod terminal;

pub use compare::{Shift, Upgrade};
pub use completion::{Completion, Share};
pub use directory::{EXPLORATION_FILE, check_own};
pub use files::{Error, HISTORY_FILE, history_at, logs_beside, open_history, replace};
pub use html::standalone as picture;
pub use lock::Lock;
pub use logs::Logs;
pub use matrix::tested;
pub use outcome::{Outcome, Subject};
use rollcheck_core::history::Verdict;
use serde::{Deserialize, Serialize};
pub use sketch::Sketch;
pub use terminal::{left_behind, plain, wrapped};

const FORMAT: u32 = 1;

/// The results of a run, as `report.json` holds them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    format: u32,
    #[serde(flatten)]
    pub(crate) completion: Completion,
    /// One for each attempt at each variant.
    pub results: Vec<Outcome>,
    /// The directory that the results' paths start from.
    #[serde(skip)]
    pub(crate) dir: std::path::PathBuf,
    /// Whether the HTML page in that directory shows exactly these results.
    #[serde(skip)]
    is_published: bool,
}

/// A report's overall result. The numbers are the command's exit codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    AsExpected = 0,
    Differs = 1,
    Undecided = 3,
}

impl Report {
    pub(crate) fn new(dir: &std::path::Path) -> Self {
        Self {
            format: FORMAT,
            completion: Completion::default(),
            results: Vec::new(),
            dir: dir.to_owned(),
            is_published: false,
        }
    }

    /// Whether the run is complete, and every result is a skip, a `pass`, or a `violation` that its Argo CD version
    /// is known to have.
    pub fn is_as_expected(&self) -> bool {
        self.status(false) == Status::AsExpected
    }

    /// The results, each with how many later ones it stands for: those that the same error kept from being played.
    fn without_echoes(&self) -> Vec<(&Outcome, usize)> {
        let mut kept = indexmap::IndexMap::<_, (&Outcome, usize)>::new();
        for (index, result) in self.results.iter().enumerate() {
            let is_unplayed = result.verdict == Verdict::Error && result.history.is_none();
            let Subject { argocd, backend, .. } = &result.subject;
            let key = (argocd, backend, &result.reason, (!is_unplayed).then_some(index));
            kept.entry(key).and_modify(|(_, echoes)| *echoes += 1).or_insert((result, 0));
        }
        kept.into_values().collect()
    }

    pub(crate) fn status(&self, strict: bool) -> Status {
        let fails = |result: &Outcome| {
            !result.expected || strict && (result.verdict == Verdict::Violation || !result.gone.is_empty())
        };
        let is_open = |result: &Outcome| result.is_open() || result.left_behind.is_some();
        if self.results.iter().any(fails) {
            Status::Differs
        } else if self.results.iter().any(is_open) || self.completion.gap().is_some() {
            Status::Undecided
        } else {
            Status::AsExpected
        }
    }
}

/// A violation's fault, as its id and its title.
fn fault_of(violation: &crate::Violation) -> Option<String> {
    let id = violation.fault.as_ref()?;
    Some(crate::catalog::fault(id).map_or_else(|| id.clone(), |fault| format!("{id}: {}", fault.title)))
}
