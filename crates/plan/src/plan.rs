//! What the user's rollouts would do, and what is wrong with them.

use std::collections::HashMap;

use jiff::Timestamp;
use rollcheck_scenario::register::Register;
use rollcheck_scenario::suite::Expectations;
use semver::Version;

use crate::{
    ApplicationChange, Contents, Finding, Input, Intent, Manifest, SetPlan, Severity, contents, findings,
    projects,
};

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
    /// Adds the findings about the rendered sets to those from reading and rendering them.
    pub(crate) fn examine(&mut self, standards: &Standards) {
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
        let whole = self.input.projects.iter().filter(|own| {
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
