//! What a correct rollout does next, written from Argo CD's documentation.

mod gate;
mod steps;
mod window;

#[cfg(test)]
mod tests;

pub use gate::{Standing, next};
pub use steps::{Plan, Step, step_selects};
pub use window::{Access, Initiator, Outlook, access, is_readable, outlook, selects as window_selects};
