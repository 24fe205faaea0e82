//! A user's own ApplicationSets: what their rollouts would do, and what is wrong with them. No I/O.

mod clusters;
mod fields;
mod finding;
mod findings;
mod input;
mod intent;
mod json;
mod names;
mod parameters;
mod repositories;
mod rewrite;
mod set;

#[cfg(test)]
mod tests;

pub use clusters::Cluster;
pub use fields::Schemas;
pub use finding::{Code, Finding, Severity};
pub use input::{Input, Manifest};
pub use intent::{Intent, Wish};
use jiff::Timestamp;
pub use parameters::Parameters;
pub use repositories::{Repositories, each_text, identity, without_logins, without_query};
pub use rewrite::{Rewriter, reads_addresses};
use semver::Version;
pub use set::{Member, SetPlan};

use crate::register::Register;
use crate::suite::Expectations;

#[derive(Debug)]
pub struct Plan {
    pub sets: Vec<SetPlan>,
    pub projects: Vec<Manifest>,
    pub findings: Vec<Finding>,
    /// The Argo CD that rendered the applications, if any were.
    pub renderer: Option<Version>,
    pub at: Timestamp,
}

/// What the sets are checked against.
pub struct Standards<'a> {
    pub versions: &'a [Version],
    pub register: &'a Register,
    pub expectations: &'a Expectations,
    pub intent: &'a Intent,
    pub has_clusters: bool,
}

impl Plan {
    /// Adds the findings about the rendered sets to those from reading and rendering them.
    pub fn examine(&mut self, standards: &Standards) {
        let mut found = findings::all(self, standards);
        self.findings.append(&mut found);
        let mut seen = std::collections::HashSet::new();
        self.findings.retain(|finding| seen.insert((finding.place.clone(), finding.message.clone())));
        self.findings.sort_by_key(|finding| finding.severity);
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

/// Joins the first few names with commas, and counts the rest.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const MOST: usize = 8;
    let names: Vec<S> = names.into_iter().collect();
    let shown = names.iter().take(MOST).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > MOST { format!("{shown} and {} more", names.len() - MOST) } else { shown }
}
