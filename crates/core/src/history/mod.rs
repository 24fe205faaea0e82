//! The events of one run, and their versioned format.

mod event;
mod format;
mod format1;
mod status;
mod terms;
mod views;

pub use event::{Control, Ending, Event, Purpose, Record, Verb};
pub use format::{Error, FORMAT, Header, History, MAX_BYTES};
pub use status::{Claim, Health, Phase, ResultCode, SyncStatus};
pub use terms::{Basis, Controller, Fate, Rule, Verdict, Want, covers, text};
pub use views::{
    Application, Destination, Expression, IN_CLUSTER, Key, Manifest, Marks, Object, OperationState, Project,
    Rendering, Request, Resource, Revision, SCENARIO_MANAGER, Set, Source, StepSpec, Strategy,
    SyncResultEntry, Window, Work,
};
