//! When the controller's sync timeout should have ended a sync.

use rollcheck_argocd::thresholds::HANG_SECONDS;

use super::{Operation, Trace};

/// The run waits for a timeout that is no longer than this.
const SHORT_SECONDS: u64 = 30;

impl Trace {
    /// Whether a whole hang has been shown since the sync's time ran out.
    pub fn has_outlasted_timeout(&self, operation: &Operation) -> bool {
        let limit = self.header.options.sync_timeout_seconds().zip(operation.sync_results.first());
        limit.zip(self.last_quiet_round()).is_some_and(|((seconds, first), shown)| {
            shown.t.saturating_sub(first.at.t) / 1_000 >= seconds.saturating_add(HANG_SECONDS)
        })
    }

    pub(super) fn awaits_timeout(&self, operation: &Operation) -> bool {
        self.header.options.sync_timeout_seconds().is_some_and(|seconds| seconds <= SHORT_SECONDS)
            && !operation.sync_results.is_empty()
            && !self.has_outlasted_timeout(operation)
    }
}
