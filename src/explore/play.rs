//! Plays one generated fixture, and reads its history for causes and states.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rollcheck_core::diagnose;
use rollcheck_core::history::Verdict;
use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::generate::state::{self, State};

use super::cause::{self, Cause};
use super::context::Search;
use crate::catalog;
use crate::error::Error;
use crate::report::{self, Outcome};
use crate::run::Job;

pub struct Played {
    pub outcome: Outcome,
    pub causes: Vec<Cause>,
    pub states: BTreeSet<State>,
}

impl Search<'_> {
    pub(super) async fn play(&self, fixture: &Arc<Fixture>, attempt: u32) -> Result<Played, Error> {
        let job = Job { fixture: fixture.clone(), variant: None, attempt, behaviour: self.behaviour };
        let mut outcome = self.session.run(&job).await;
        let Some(path) = outcome.history.as_ref() else {
            return Ok(Played { outcome, causes: Vec::new(), states: BTreeSet::new() });
        };
        let history = report::open_history(&self.options.out.join(path))?;
        let known = self.behaviour.is_none().then_some((&*self.options.expectations, &history.header.argocd));
        let mut causes = Vec::new();
        let each = outcome.violations.iter().zip(diagnose::suspects(&outcome.violations, &history));
        for (violation, suspects) in each.filter(|_| outcome.verdict == Verdict::Violation) {
            causes
                .extend(Some(cause::of(violation, &suspects, known)).filter(|cause| !causes.contains(cause)));
        }
        // Expectations are looked up by fixture name, and a generated fixture has no entry, so go by its causes.
        if causes.iter().all(|cause| cause.known_as.is_some()) {
            outcome.expected = true;
            outcome.differences.clear();
        }
        Ok(Played { outcome, causes, states: state::reached(&history) })
    }

    pub(super) fn is_cut_short(&self, outcome: &Outcome) -> bool {
        self.interrupt.is_cancelled() && outcome.verdict == Verdict::Inconclusive
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<(Arc<Fixture>, PathBuf), Error> {
        let path = self.options.out.join("fixtures").join(name).with_added_extension("yaml");
        report::check_own(&path, &[&format!(" of seed {}.", self.seed), "about: \"Found by exploration"])?;
        let written =
            std::fs::create_dir_all(path.with_file_name("")).and_then(|()| report::replace(&path, text));
        written.map_err(|cause| report::Error::Replace(path.clone(), cause))?;
        Ok((Arc::new(catalog::fixture_at(&path)?), path))
    }

    /// An hour's search would otherwise leave gigabytes of logs that show nothing.
    pub(super) fn discard(&self, outcome: &Outcome) {
        if outcome.history.is_some() {
            report::evidence::discard(&self.options.out.join(outcome.subject.directory()));
        }
    }
}
