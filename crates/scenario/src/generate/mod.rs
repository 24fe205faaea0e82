//! Generates scenarios from a seed, writes them as fixtures, and shrinks one that shows a fault.

mod forecast;
mod generator;
mod scenario;
mod script;
mod shrink;
pub mod state;

#[cfg(test)]
mod tests;

pub use forecast::Forecast;
pub use generator::Generator;
pub use scenario::GeneratedScenario;
pub use shrink::shrink;
