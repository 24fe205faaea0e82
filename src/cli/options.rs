//! The options of a run, from flags or from the environment.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rollcheck_scenario::suite::Expectations;

use super::target::Target;
use crate::catalog;
use crate::controller::{Behaviour, REFERENCE};
use crate::error::Error;
use crate::run::Options;

#[derive(Debug, Clone, clap::Parser)]
pub struct RunOptions {
    /// What drives the rollouts
    #[arg(long, value_enum, env = "ROLLCHECK_CONTROLLER", default_value = "argocd")]
    controller: Controller,

    /// Where reports, histories and logs go [default: rollcheck-out]
    #[arg(long, value_name = "DIR", env = "ROLLCHECK_OUT")]
    pub out: Option<PathBuf>,

    /// How many fixtures play at once [default: four a core, at most 12]
    #[arg(long, value_name = "N", env = "ROLLCHECK_JOBS")]
    jobs: Option<NonZeroUsize>,

    /// How long one step may take before its fixture is inconclusive
    #[arg(long, value_name = "SECONDS", env = "ROLLCHECK_STEP_TIMEOUT", default_value_t = 180)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    step_timeout: u32,

    /// Your own file of known violations, in place of the bundled one
    #[arg(long, value_name = "FILE", env = "ROLLCHECK_EXPECTATIONS")]
    expectations: Option<PathBuf>,

    /// Expect this registered fault to be fixed, so that it fails the run if it still shows
    #[arg(long, value_name = "FAULT", env = "ROLLCHECK_FIXED", value_delimiter = ',')]
    pub fixed: Vec<String>,
    /// On an existing cluster, also play fixtures that pause or restart Argo CD, or change its settings
    #[arg(long, env = "ROLLCHECK_ALLOW_DISRUPTION", value_parser = clap::builder::BoolishValueParser::new())]
    allow_disruption: bool,
    /// Also save each version of the sets, applications and projects, and outlines of other objects, as snapshots.jsonl beside the history
    #[arg(long, env = "ROLLCHECK_SNAPSHOTS", value_parser = clap::builder::BoolishValueParser::new())]
    snapshots: bool,

    #[command(flatten)]
    pub target: Target,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Controller {
    /// Argo CD's RollingSync
    Argocd,
    /// rollcheck's reference, to show that a fixture can be passed
    Reference,
}

impl RunOptions {
    pub fn behaviour(&self) -> Option<Behaviour> {
        (self.controller == Controller::Reference).then_some(REFERENCE)
    }

    pub fn expectations(&self) -> Result<Expectations, Error> {
        let fixed = self
            .fixed
            .iter()
            .map(|id| Ok(super::known::find(id)?.id.clone()))
            .collect::<Result<_, Error>>()?;
        Ok(Expectations { fixed, ..catalog::expectations(self.expectations.as_deref())? })
    }

    /// One set of options for each Argo CD version.
    pub fn resolve(&self, out: &Path) -> Result<Vec<Options>, Error> {
        let expectations = Arc::new(self.expectations()?);
        // A fixture spends most of its time waiting for Argo CD's timers, so the default is several jobs per core.
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let options = |request| Options {
            request,
            out: out.to_owned(),
            jobs: self.jobs.map_or((4 * cores).min(12), |jobs| jobs.get().min(1024)),
            step_deadline: Duration::from_secs(self.step_timeout.into()),
            expectations: expectations.clone(),
            allow_disruption: self.allow_disruption,
            keep: false,
            snapshots: self.snapshots,
        };
        Ok(self.target.requests()?.into_iter().map(options).collect())
    }
}
