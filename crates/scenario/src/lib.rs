//! What people write, or rollcheck generates, before anything is played: fixtures, suites, faults and scenarios.
//!
//! Text goes in, and validated data or an error with a line comes out. This crate must not talk to a cluster.

pub mod builder;
pub mod fixture;
pub mod generate;
pub mod register;
pub mod suite;
pub mod text;
pub mod yaml;
