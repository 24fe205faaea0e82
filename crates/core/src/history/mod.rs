//! The events of one run, and their versioned format.

mod event;
mod format;
mod format1;
mod key;
mod marks;
mod status;
mod terms;
mod views;

pub use event::{Control, Ending, Event, GitRefs, Purpose, Record, Verb};
pub use format::{Error, FORMAT, Header, History, MAX_BYTES};
pub use key::{ALWAYS_WATCHED, AT_REMOTE, Key};
pub use marks::{Marks, SyncPhase};
pub use status::{Claim, Health, Phase, ResultCode, SyncStatus};
pub use terms::{Basis, Controller, Fate, Rule, Verdict, Want, covers, text};
pub use views::{
    Application, AutoSync, Destination, Expression, IN_CLUSTER, Manifest, Object, OperationState, Project,
    Rendering, Request, Resource, Retry, Revision, SCENARIO_MANAGER, Set, Source, StepSpec, Strategy,
    SyncResultEntry, Window, Work,
};
