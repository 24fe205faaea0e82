//! Finds the release at which a fixture's verdict changes.

mod search;
mod trial;

pub use search::bisect;
pub use trial::{Player, Trial};
