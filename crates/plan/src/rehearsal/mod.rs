//! Turns a planned set into ordinary fixtures, one for each standard scenario. No I/O.

mod applications;
mod content;
mod manifests;
mod names;
mod parent;
mod scenarios;
mod script;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use self::applications::RehearsedSet;
pub use self::names::unique;
use self::scenarios::Scenario;
use crate::set::Role;
use crate::{Plan, SetPlan};
use rollcheck_scenario::register::Register;
use rollcheck_scenario::suite::{Expectations, KnownViolation, When};

/// How each fixture of a rehearsal begins.
pub const PREAMBLE: &str = "# Written by `rollcheck rehearse`, which replaced:";

#[derive(Debug)]
pub struct Rehearsal {
    pub name: String,
    /// Each fixture's text, by its name.
    pub fixtures: BTreeMap<String, String>,
    /// A line for each way in which the fixtures differ from the user's files.
    pub replaced: Vec<String>,
    /// The faults that the set's own resources expose it to, each with such a resource.
    pub own_faults: BTreeMap<String, String>,
    /// The names of the fixtures that have a hook of rollcheck's.
    pub injected: BTreeSet<String>,
}

impl Rehearsal {
    /// `Err` holds the name of a set that has no rollout, or whose applications Argo CD would not make.
    pub fn of_each_set(plan: &Plan) -> impl Iterator<Item = Result<Self, &str>> {
        let mut names = BTreeSet::new();
        plan.sets.iter().filter(|set| set.role != Role::Lone).map(move |set| {
            match set.steps.iter().any(|step| !step.applications.is_empty()) && set.is_playable() {
                true => Ok(Self::of(&unique(set.name(), 63, &mut names), set, plan)),
                false => Err(set.name()),
            }
        })
    }

    fn of(name: &str, set: &SetPlan, plan: &Plan) -> Self {
        let rehearsed = RehearsedSet::new(set, plan);
        let notes = String::from_iter(
            rehearsed.replaced.iter().map(|line| format!("# - {}\n", line.replace(char::is_control, " "))),
        );
        let (top, scenarios) = match set.is_parent() {
            true => (parent::manifest(&rehearsed), parent::scenarios(&rehearsed)),
            false => (rehearsed.set_manifest(), scenarios::all(&rehearsed, &plan.intent)),
        };
        let injected = scenarios.iter().filter(|scenario| scenario.is_injected);
        let injected = injected.map(|scenario| format!("{name}/{}", scenario.name)).collect();
        let fixtures = scenarios.into_iter().map(|Scenario { name: scenario, mut draft, .. }| {
            if !rehearsed.health_checks.is_empty() {
                draft
                    .settings
                    .insert("resource.customizations".to_owned(), json!(rehearsed.health_checks).to_string());
            }
            // Argo CD reloads the cluster's schema for each event of a CRD, which is too slow on a shared cluster.
            draft.needs.own_cluster = rehearsed.installs_crds;
            draft.files = rehearsed.files().chain(draft.files).collect();
            draft.manifests.extend(rehearsed.prerequisites().chain([top.clone()]));
            (format!("{name}/{scenario}"), format!("{PREAMBLE}\n{notes}{}", draft.text()))
        });
        let (fixtures, own_faults) = (fixtures.collect(), plan.own_faults(set));
        Self { name: name.to_owned(), fixtures, replaced: rehearsed.replaced, own_faults, injected }
    }

    /// Expects the faults that its scenarios provoke on each version, unless the set's own resources bring them about.
    pub fn extend(&self, expectations: &mut Expectations, register: &Register) {
        let provoked = register.faults.iter().filter(|fault| fault.exposure.is_rehearsed).map(|fault| {
            let versions = expectations
                .versions
                .iter()
                .filter(|version| fault.expected_in(expectations, version, None).is_some());
            let known = KnownViolation {
                versions: versions.cloned().collect(),
                ..KnownViolation::of_fault(&fault.id, When::Sometimes)
            };
            (self.own_faults.contains_key(&fault.id), known)
        });
        let provoked = Vec::from_iter(provoked);
        for name in self.fixtures.keys() {
            let ours = provoked.iter().filter(|(is_own, _)| !is_own || self.injected.contains(name));
            expectations
                .fixtures
                .entry(name.clone())
                .or_insert_with(|| ours.map(|(_, known)| known.clone()).collect());
        }
    }
}
