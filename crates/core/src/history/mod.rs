//! The events of one run, and their versioned format.

mod event;
mod format;
mod format1;
mod key;
mod probe;
mod read;
mod terms;
mod views;
pub(crate) mod work;

pub use event::{Control, Ending, Event, GitRefs, HYDRATED_ONTO, Purpose, Record, Verb};
pub use format::{Error, FORMAT, Header, History, MAX_BYTES};
pub use key::{ALWAYS_WATCHED, AT_REMOTE, Key};
pub use probe::{Aspect, ObjectName, Probe};
pub use rollcheck_argocd::{
    Claim, Controller, Expression, Health, IN_CLUSTER, Marks, Phase, ResultCode, Retry, SyncPhase,
    SyncStatus, Window, text,
};
pub use terms::{Basis, Fate, Rule, Verdict, Want, covers};
pub use views::{
    Application, AutoSync, Destination, Manifest, Object, OperationState, Project, Rendering, Request,
    Resource, Revision, SCENARIO_MANAGER, Set, Source, StepSpec, Strategy, SyncResultEntry, Work,
};
