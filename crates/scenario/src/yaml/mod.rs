//! YAML files as trees that remember where each value was written, so that every mistake gets a line.

mod budget;
mod document;
mod foreign;
mod load;
mod node;
mod problem;
pub(crate) mod shape;
mod texts;
mod write;

pub use budget::Budget;
pub use document::{Document, MAX_FILE_BYTES, documents};
pub use foreign::{MAX_FOREIGN_BYTES, Part};
pub use node::{Content, Field, Node};
pub use problem::{Error, Problem};
pub use texts::{each_text, without_logins};
pub use write::for_kubernetes;

#[cfg(test)]
mod tests;
