//! Sets of fixtures, and the verdicts that known Argo CD versions are expected to get.

mod expectations;
mod registered;
mod rewrite;
mod selection;
mod shape;
mod text;

pub use expectations::{Expectations, KnownViolation};
pub use selection::{Entry, Suite};

pub use crate::register::{Broken, Observation, When, release_of};

pub fn suite_schema() -> serde_json::Value {
    crate::yaml::shape::schema::<shape::Suite>("rollcheck suite")
}

pub fn expectations_schema() -> serde_json::Value {
    crate::yaml::shape::schema::<shape::Expectations>("rollcheck expectations")
}

#[cfg(test)]
mod tests;
