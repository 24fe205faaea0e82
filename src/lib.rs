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
//!
//! This crate plays and records scenarios, writes reports, and has the command. It must not judge: every verdict comes
//! from `rollcheck-core`, which reads only the recorded history.

mod bisect;
mod bundle;
mod catalog;
mod cli;
mod controller;
mod error;
mod explore;
mod harness;
#[cfg(test)]
mod promises;
mod record;
mod rehearse;
mod report;
mod run;
mod withheld;

#[doc(hidden)]
pub use cli::main;
pub use error::Error;
pub use harness::run;
pub use report::{Outcome, Report};
pub use rollcheck_core::check::Violation;
pub use rollcheck_core::history::{Basis, Rule, Verdict};

fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().map_err(Error::system)
}
