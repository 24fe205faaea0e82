//! Provides a Kubernetes API with real Argo CD on it, and the programs and git repositories that this takes.
//!
//! Start at [`backend::start`] and the trait [`backend::Cluster`]. This crate must know nothing of scenarios, rules or
//! verdicts.

pub mod backend;
pub mod git;
pub mod net;
pub mod progress;
pub mod tools;
pub mod worktree;
