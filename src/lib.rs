//! A conformance harness for Argo CD rollouts: it plays scenarios on real Argo CD, records what happens, and
//! judges the record against a reference implementation.
//!
//! From a test, call [`run`] with the name of a bundled fixture or the path of your own:
//!
//! ```no_run
//! let report = rollcheck::run("health/missing-crd")?;
//! assert!(report.is_as_expected(), "{report}");
//! # Ok::<(), rollcheck::Error>(())
//! ```

mod argocd;
mod authoring;
mod bundle;
mod catalog;
mod check;
mod cli;
mod cluster;
mod controller;
mod error;
mod explore;
mod fixture;
mod git;
mod harness;
mod history;
mod net;
mod plan;
mod progress;
mod record;
mod reference;
mod rehearsal;
mod render;
mod report;
mod run;
mod suite;
mod timeline;
mod tools;
mod trace;
mod workload;
mod yaml;

pub use check::Violation;
#[doc(hidden)]
pub use cli::main;
pub use error::Error;
pub use harness::run;
pub use history::{Basis, Rule, Verdict};
pub use report::{Outcome, Report};

fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().map_err(Error::system)
}
