//! What a correct rollout does next, written from Argo CD's documentation.

mod gate;
mod schedule;
mod state;
mod steps;
mod window;

#[cfg(test)]
mod tests;

pub use gate::next;
pub use schedule::Schedule;
pub use state::{Differences, EndedSync, RolloutState, Snapshot};
pub use steps::{Plan, Step, limit, step_selects};
pub use window::{Access, Initiator, Outlook, access, is_readable, outlook, selects as window_selects};
