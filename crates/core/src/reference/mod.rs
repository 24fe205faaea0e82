//! What a correct rollout does next, written from Argo CD's documentation.

mod gate;
mod state;
mod steps;

#[cfg(test)]
mod tests;

pub use gate::next;
pub use rollcheck_argocd::Differences;
pub use rollcheck_argocd::window::{Access, Initiator, Outlook, Schedule, outlook};
pub use state::{EndedSync, RolloutState, Snapshot};
pub use steps::{Plan, Step, limit, step_selects};
