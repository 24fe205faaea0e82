//! Argo CD's objects as types, and what they mean. No other crate reads its JSON or matches on its messages.
//!
//! This crate must not do I/O or read a clock. Start at [`Application`], [`ApplicationSet`] and [`AppProject`].

mod application;
mod declared;
mod digest;
pub mod encoding;
mod excuse;
pub mod glob;
mod lenient;
mod login;
mod managers;
mod marks;
mod message;
mod metadata;
mod names;
mod operation;
mod options;
mod params;
mod project;
mod projects;
pub mod quote;
pub mod repository;
mod retry;
mod set;
mod source;
mod status;
#[cfg(test)]
mod tests;
pub mod thresholds;
mod version;
pub mod window;

pub use application::*;
pub use declared::Declared;
pub use digest::{content_digest, digest, digest_of_text};
pub use excuse::{Difference, Differences, Excuse};
pub use lenient::{Lenient, read, text};
pub use login::without_login;
pub use managers::Managers;
pub use marks::{Marks, SyncPhase};
pub use message::{Condition, Message};
pub use metadata::*;
pub use names::*;
pub use operation::*;
pub use options::{Effect, Level, Method, Options, Removal, is_confirmed};
pub use params::{Param, Params};
pub use project::*;
pub use projects::{Cluster, GlobalProject, Projects, Repository};
pub use retry::{Retry, RetryPolicy};
pub use set::*;
pub use source::{HYDRATOR_METADATA, Hydrator, HydratorMetadata, Source};
pub use status::{Claim, ConditionType, Health, Phase, ResultCode, SyncStatus};
pub use version::{Feature, Release, controller_version, parse_version, version};
pub use window::Window;
