//! A user's own ApplicationSets: what their rollouts would do, and what is wrong with them. No I/O.

mod changes;
mod clusters;
pub mod contents;
mod fields;
mod finding;
mod findings;
mod input;
mod intent;
mod json;
mod names;
mod parameters;
mod projects;
mod repositories;
mod rewrite;
mod set;
mod settings;

#[cfg(test)]
mod tests;

pub use changes::{Action, Change};
pub use clusters::Cluster;
pub use contents::Contents;
pub use fields::Schemas;
pub use finding::{Code, Finding, Place, Severity};
pub(crate) use findings::{has_a_late_crd, is_never_healthy};
pub use input::{Input, Manifest};
pub use intent::{Intent, Wish};
pub use settings::Settings;
use std::collections::HashMap;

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
    /// Set if it was compared with an earlier revision.
    pub changes: Option<Vec<Change>>,
    pub settings: Settings,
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
        self.hold_to_projects();
        let mut found = findings::all(self, standards);
        self.findings.append(&mut found);
        let mut seen = std::collections::HashSet::new();
        self.findings.retain(|finding| seen.insert((finding.place.clone(), finding.message.clone())));
        self.findings.sort_by_key(|finding| finding.severity);
    }

    /// Overlays may give several projects one name, so what any of them admits is admitted.
    fn hold_to_projects(&mut self) {
        let crds = self.sets.iter().flat_map(SetPlan::members).flat_map(|own| own.contents.objects());
        let scopes = HashMap::<String, bool>::from_iter(crds.filter_map(|crd| {
            Some((format!("{:?}", contents::defined_by(crd)?), crd["spec"]["scope"] == "Cluster"))
        }));
        let mut by_name = HashMap::<&str, Vec<&Manifest>>::new();
        // One with neither list is a patch.
        let whole = self.projects.iter().filter(|own| {
            ["sourceRepos", "destinations"].iter().any(|list| own.json["spec"][list].is_array())
        });
        whole.for_each(|project| by_name.entry(project.name()).or_default().push(project));
        for member in self.sets.iter_mut().flat_map(|set| set.rendered.iter_mut().flatten()) {
            let each = by_name.get(&*member.view.project).into_iter().flatten().map(|project| {
                let refused = projects::refusals(&project.json, member, |kind| {
                    scopes.get(&format!("{kind:?}")).copied()
                })
                .into_iter();
                Vec::from_iter(
                    refused.map(|(what, list)| (what, list, project.place(&format!("/spec/{list}")))),
                )
            });
            member.refusals = each.min_by_key(Vec::len).unwrap_or_default();
        }
    }

    /// How many applications there are whose manifests are not known.
    pub fn unrendered(&self) -> usize {
        self.sets
            .iter()
            .flat_map(SetPlan::members)
            .filter(|own| matches!(own.contents, Contents::Unknown(_)))
            .count()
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
