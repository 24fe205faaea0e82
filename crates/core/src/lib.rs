//! Judges a recorded Argo CD rollout: a [history](history) goes in, and a [verdict](judge) comes out.
//!
//! This crate must not do I/O, read a clock, or depend on tokio or kube. That is what lets any history be judged
//! again later, with the same result.
//!
//! To follow a verdict, read [`history`] for the events, [`trace`] for what they mean, [`reference`] for what a correct
//! rollout would do, [`check`] for the rules, and [`faults`] for the known causes.

pub mod check;
pub mod diagnose;
pub mod dump;
pub mod faults;
pub mod history;
pub mod markdown;
pub mod reference;
pub mod spelling;
pub mod timeline;
pub mod trace;

pub use diagnose::judge;
pub use rollcheck_argocd::{self as argocd, encoding, quote};
