//! Plays generated scenarios, groups their violations by cause, and shrinks one scenario of each cause to a fixture.

mod cause;
mod context;
mod play;
mod reduce;
mod search;
mod tally;

#[cfg(test)]
mod tests;

pub use context::{Budget, Search};
