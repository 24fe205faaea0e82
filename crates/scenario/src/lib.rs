//! What people write, or rollcheck generates, before anything is played: fixtures, suites, plans and scenarios.
//!
//! Text goes in, and validated data or an error with a line comes out. This crate must not talk to a cluster, and
//! leaves reading files to its caller.

pub mod builder;
pub mod fixture;
pub mod generate;
pub mod incident;
pub mod plan;
pub mod register;
pub mod rehearsal;
pub mod suite;
pub mod yaml;
