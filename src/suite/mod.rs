//! Sets of fixtures, and the verdicts that known Argo CD versions are expected to get.

mod expectations;
mod rewrite;
mod selection;

pub use expectations::{Expectations, KnownViolation, When};
pub use rewrite::Observation;
pub use selection::Suite;

#[cfg(test)]
mod tests;
