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
}

impl Rehearsal {
    /// `Err` holds the name of a set that has no rollout, or whose applications Argo CD would not make.
    pub fn of_each_set(plan: &Plan) -> impl Iterator<Item = Result<Self, &str>> {
        let mut names = BTreeSet::new();
        plan.sets.iter().map(move |set| {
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
        let fixtures = scenarios.into_iter().map(|Scenario { name: scenario, mut draft }| {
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
        Self { name: name.to_owned(), fixtures: fixtures.collect(), replaced: rehearsed.replaced }
    }

    /// Expects the faults that its scenarios provoke on each version, since those say nothing of this set.
    pub fn extend(&self, expectations: &mut Expectations, register: &Register) {
        let provoked = register.faults.iter().filter(|fault| fault.exposure.is_rehearsed).map(|fault| {
            let versions = expectations
                .versions
                .iter()
                .filter(|version| fault.expected_in(expectations, version, None).is_some());
            KnownViolation {
                versions: versions.cloned().collect(),
                ..KnownViolation::of_fault(&fault.id, When::Sometimes)
            }
        });
        let provoked = Vec::from_iter(provoked);
        for name in self.fixtures.keys() {
            expectations.fixtures.entry(name.clone()).or_insert_with(|| provoked.clone());
        }
    }
}
