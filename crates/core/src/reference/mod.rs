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

use crate::history::{Application, Window};

pub fn access(windows: &[Window], view: &Application, initiator: Initiator, at: jiff::Timestamp) -> Access {
    rollcheck_argocd::window::should_hold(windows, view.target(), initiator, at)
}

pub fn window_selects(window: &Window, view: &Application) -> bool {
    window.selects(view.target())
}
