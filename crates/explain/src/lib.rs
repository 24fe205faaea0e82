//! Says where each real rollout stands and why, from a dump of Argo CD's objects or from a watch on them.
//!
//! [`read_files`] or [`Live`] fills a [`Dump`] for each cluster, a [`Question`] is put to it, and its [`Answer`] becomes text, JSON or a fixture.
//! `reasons` works out what holds each application. At each point where a registered fault could be the reason, it
//! hands the symptom to the faults in `rollcheck_core::faults`, so this crate names none of them.

mod answer;
mod family;
mod gate;
mod live;
mod look;
mod loops;
mod question;
mod read;
mod reasons;
mod reproduction;
mod rollout;
mod text;
mod timeline;
mod watch;

pub use answer::{Answer, Outcome};
pub use live::Live;
pub use question::Question;
pub use read::{read, read_files};
pub use rollcheck_core::dump::{Dump, Finding, Id, State, Taken};
pub use rollout::{Rollout, StepRow};
pub use text::Terminal;
pub use timeline::Timeline;
pub use watch::{News, Watch, follow};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "there is no ApplicationSet or Application here; give the output of `kubectl get applicationsets,applications,appprojects -A -o yaml`"
    )]
    Empty,
    #[error("there is no set or parent named {wanted:?}, only: {others}")]
    NoSuchSet { wanted: String, others: String },
    #[error("the cluster refused to {act}")]
    Refused { act: String, cause: Box<kube::Error> },
    #[error("the cluster's objects could not be listed in time")]
    NotListed,
    #[error(transparent)]
    Unreadable(#[from] rollcheck_scenario::text::Error),
    #[error(transparent)]
    Invalid(#[from] rollcheck_scenario::yaml::Error),
}
