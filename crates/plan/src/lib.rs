//! From a user's repository to its rollouts, changes, findings and rehearsal scenarios.
//!
//! A [`Job`] reads the files (`input`), has real Argo CD render them (`render`), and gives a [`Plan`] with its
//! `findings`. `output` prints a plan, and `rehearsal` turns it into fixtures. Only `render::live` talks to a cluster.

mod changes;
mod code;
mod contents;
mod error;
mod finding;
mod findings;
mod input;
mod job;
mod names;
mod output;
mod plan;
mod projects;
pub mod rehearsal;
mod render;
mod set;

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
pub use render::Checkout;
use rollcheck_core::spelling::listed;
use set::{Member, SetPlan};
