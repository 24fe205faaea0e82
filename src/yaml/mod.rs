//! YAML files as trees that remember where each value was written, so that every mistake gets a line.

mod foreign;
mod load;
mod node;
mod problem;
mod write;

pub use foreign::{MAX_FOREIGN_BYTES, Part};
pub use load::{Budget, Document, MAX_FILE_BYTES, documents};
pub use node::{Content, Field, Node};
pub use problem::{Error, Problem, did_you_mean};
pub use write::for_kubernetes;

#[cfg(test)]
mod tests;
