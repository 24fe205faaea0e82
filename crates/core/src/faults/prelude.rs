//! The names that the faults' files use.

pub use rollcheck_argocd as argocd;
pub use rollcheck_argocd::thresholds::{OVERDUE_SECONDS, STALL_SECONDS};
pub use rollcheck_argocd::{ConditionType, Finalizer, Message};

pub use super::Shows::{By, Never};
pub use super::history::case::Case;
pub use super::history::past::Transition;
pub use super::history::{deletions, hangs, limits, loops, order, readings, stalls, syncs};
pub use super::set::Exposure;
pub use super::{InDump, InHistory, InSet};
pub use crate::check::hooks::completeness::{
    APPLIES_ALL, AWAITS_HOOKS, ON_FAILURE, ONE_CHANGE, RETRIES, RUNS_HOOKS,
};
pub use crate::check::hooks::deletion::RUNS_LAST;
pub use crate::check::hooks::sequence::{IN_PHASES, IN_WAVES, ONCE};
pub use crate::check::loops::{RESTS, SYNCS_END};
pub use crate::check::termination::{DELETION_ENDS, IGNORES_HEALTH, IN_REVERSE, SYNC_ENDS};
pub(crate) use crate::check::{progress, prune, unasked, waves};
pub use crate::dump::{Cause, Finding, Loop, NO_FINALIZERS, State, Symptom};
pub use crate::history::*;
pub use crate::reference::{self, Access, Initiator};
pub use crate::trace::{Author, Change, End, Excuse, Life, Operation, Origin, SyncResult, Write};

// Reasons that several faults give for not showing in a dump.
pub const AHEAD: &str =
    "A dump can show that a step is ahead, but not what the set knew when it let it start.";
pub const LOST_PLACE: &str =
    "A dump can show too many syncs at once, but not how one of them lost its place.";
pub const ONE_MOMENT: &str = "A dump is of one moment, and does not show that anything repeats.";
