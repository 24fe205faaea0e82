//! From a user's repository to its rollouts, changes, findings and rehearsal scenarios.
//!
//! A [`Job`] reads the files (`input`, `repository`), has real Argo CD render them (`render`), and gives a [`Plan`] with
//! its `findings` and `changes`. `output` prints a plan, and `rehearsal` turns it into fixtures. Only `render::live` and
//! `render::trials` talk to a cluster, and only `fetch` to another host.

mod base;
mod changes;
mod code;
mod contents;
mod dry_run;
mod error;
mod fetch;
mod finding;
mod findings;
mod identity;
mod input;
mod job;
mod names;
mod once;
mod output;
mod plan;
mod projects;
pub mod rehearsal;
mod render;
mod repository;
mod revision;
mod set;
mod unchecked;

#[cfg(test)]
mod tests;

use changes::ApplicationChange;
pub use code::{Code, Severity};
use contents::Contents;
pub use error::Error;
pub use finding::{Finding, Place};
use input::{Cluster, Input, Intent, Manifest, Parameters, Schemas, Settings, Wish};
pub use job::{Job, Sources};
pub use plan::{Plan, Standards};
pub use repository::Checkout;
use rollcheck_core::spelling::listed;
use set::{Member, SetPlan};
