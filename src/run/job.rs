//! What is to be played, and with which options.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rollcheck_cluster::backend::Request;
use rollcheck_scenario::fixture::{Fixture, Needs};
use rollcheck_scenario::suite::Expectations;

use crate::controller::{ARGOCD, Behaviour};
use crate::report::Subject;

#[derive(Debug, Clone)]
pub struct Options {
    pub request: Request,
    pub out: PathBuf,
    pub jobs: usize,
    /// One step may take this long before the attempt is given up as inconclusive.
    pub step_deadline: Duration,
    pub expectations: Arc<Expectations>,
    /// Someone else's Argo CD may be paused, restarted and reconfigured.
    pub allow_disruption: bool,
    /// A scenario that does not pass is left in place.
    pub keep: bool,
    pub snapshots: bool,
}

/// One attempt at one variant of a fixture.
#[derive(Debug, Clone)]
pub struct Job {
    pub fixture: Arc<Fixture>,
    pub variant: Option<String>,
    pub attempt: u32,
    /// What drives rollouts in place of Argo CD's RollingSync.
    pub behaviour: Option<Behaviour>,
}

impl Job {
    pub fn all(fixtures: Vec<Fixture>, repeat: u32, behaviour: Option<Behaviour>) -> Vec<Self> {
        let (fixtures, mut jobs) = (Vec::from_iter(fixtures.into_iter().map(Arc::new)), Vec::new());
        // Repeats go in the outer loop, so that a fixture runs beside other fixtures rather than copies of itself.
        for attempt in 1..=repeat {
            for fixture in &fixtures {
                let job = |variant| Self { fixture: fixture.clone(), variant, attempt, behaviour };
                jobs.extend(fixture.variants().into_iter().map(job));
            }
        }
        jobs
    }

    /// Its version is the one that was asked for. A cluster may turn out to have another.
    pub fn subject(&self, request: &Request) -> Subject {
        Subject {
            fixture: self.fixture.name.clone(),
            variant: self.variant.clone(),
            attempt: self.attempt,
            argocd: request.argocd.clone(),
            backend: request.backend.to_string(),
            controller: self.controller(),
        }
    }

    pub fn controller(&self) -> String {
        self.behaviour.map_or(ARGOCD, |behaviour| behaviour.name).to_owned()
    }

    pub fn needs(&self) -> Needs {
        self.fixture.needs(self.variant.as_deref())
    }
}
