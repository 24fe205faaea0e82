//! Sets of fixtures, and the verdicts that known Argo CD versions are expected to get.

mod expectations;
mod rewrite;
mod selection;
mod shape;
mod text;

pub use expectations::{Broken, Expectations, KnownViolation, release_of};
pub use rewrite::Observation;
pub use selection::{Entry, Suite};
pub use shape::When;
pub(crate) use text::{flow_list, flow_rates, scalar};

pub fn suite_schema() -> serde_json::Value {
    crate::yaml::shape::schema::<shape::Suite>("rollcheck suite")
}

pub fn expectations_schema() -> serde_json::Value {
    crate::yaml::shape::schema::<shape::Expectations>("rollcheck expectations")
}

#[cfg(test)]
mod tests;
