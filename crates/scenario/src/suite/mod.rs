//! Sets of fixtures, and the verdicts that known Argo CD versions are expected to get.

mod expectations;
mod rewrite;
mod selection;
mod shape;

pub use expectations::{Expectations, KnownViolation};
pub use rewrite::Observation;
pub use selection::{Entry, Suite};
pub use shape::When;

pub fn suite_schema() -> serde_json::Value {
    crate::yaml::shape::schema::<shape::Suite>("rollcheck suite")
}

pub fn expectations_schema() -> serde_json::Value {
    crate::yaml::shape::schema::<shape::Expectations>("rollcheck expectations")
}

#[cfg(test)]
mod tests;

#[cfg(test)]
pub fn bundled_for_tests() -> Expectations {
    Expectations::parse("", include_str!("../../../../suites/expectations.yaml")).unwrap()
}
