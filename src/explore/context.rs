//! What every part of a search shares: its seed, its cluster and its time.

use std::time::Duration;

use rollcheck_cluster::progress::Progress;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::controller::Behaviour;
use crate::run::{Options, Session};

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub runs: usize,
    pub began: Instant,
    pub time: Option<Duration>,
}

/// Each phase must end by this percentage of the time budget, so that the last finding is shrunk and confirmed too.
#[derive(Clone, Copy)]
pub enum Work {
    Searching = 80,
    Shrinking = 92,
    Confirming = 100,
}

pub struct Search<'a> {
    pub seed: u64,
    pub budget: Budget,
    pub behaviour: Option<Behaviour>,
    pub options: &'a Options,
    pub session: &'a Session,
    pub progress: &'a Progress,
    pub interrupt: &'a CancellationToken,
}

impl Search<'_> {
    pub(super) fn has_time_for(&self, work: Work) -> bool {
        let Budget { began, time, .. } = self.budget;
        !self.interrupt.is_cancelled() && time.is_none_or(|time| began.elapsed() < time * work as u32 / 100)
    }
}
