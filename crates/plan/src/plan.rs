//! What the user's rollouts would do, and what is wrong with them.

use jiff::Timestamp;
use rollcheck_argocd::{AppProject, Release};
use rollcheck_scenario::register::Register;
use rollcheck_scenario::suite::Expectations;
use semver::Version;

use crate::{ApplicationChange, Contents, Finding, Input, Intent, SetPlan, Severity, findings};

#[derive(Debug)]
pub struct Plan {
    pub(crate) sets: Vec<SetPlan>,
    pub(crate) input: Input,
    pub(crate) intent: Intent,
    pub findings: Vec<Finding>,
    /// The Argo CD that rendered the applications, if any were.
    pub renderer: Option<Version>,
    pub at: Timestamp,
    /// Set if it was compared with an earlier revision.
    pub(crate) changes: Option<Vec<ApplicationChange>>,
}

/// What the sets are checked against.
pub struct Standards<'a> {
    pub versions: &'a [Version],
    pub register: &'a Register,
    pub expectations: &'a Expectations,
    pub now: Timestamp,
    /// Gives what may be shown of a message from Argo CD, which can hold a user's values.
    pub quote: fn(&str) -> String,
}

impl Plan {
    /// Adds the findings about the rendered sets, and about what differs from `base`, to those from reading them.
    pub(crate) fn examine(&mut self, base: Option<&[SetPlan]>, standards: &Standards) {
        // The oldest release ignores the most options that would keep an object.
        let oldest = standards.versions.iter().min().map_or(Release::DOCUMENTED, Release::of);
        self.apply_projects(oldest);
        if let Some(base) = base {
            self.compare_with(base, oldest);
        }
        let mut found = findings::all(self, standards);
        self.findings.append(&mut found);
        let mut seen = std::collections::HashSet::new();
        self.findings.retain(|finding| seen.insert((finding.place.clone(), finding.message.clone())));
        self.findings.sort_by_key(|finding| finding.severity);
    }

    /// Each project with its sync windows, those of global projects included.
    pub(crate) fn projects(&self) -> Vec<AppProject> {
        let projects = self.input.model();
        projects.all.iter().map(|project| projects.effective(project)).collect()
    }

    /// How many applications there are whose manifests are not known.
    pub fn unrendered(&self) -> usize {
        self.sets
            .iter()
            .flat_map(SetPlan::members)
            .filter(|member| matches!(member.contents, Contents::Unknown(_)))
            .count()
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}
