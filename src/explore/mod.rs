//! Invents scenarios from a seed, and cuts those that break a rule down to fixtures. Only `search`, `reduce` and `play` do I/O.

mod cause;
mod claims;
mod clues;
mod faults;
mod forecast;
mod invent;
mod play;
mod plot;
mod reduce;
mod script;
mod search;
mod shrink;
mod state;
mod tally;

#[cfg(test)]
mod tests;

#[cfg(test)]
pub use invent::Inventor;
pub use search::{Budget, Search};
