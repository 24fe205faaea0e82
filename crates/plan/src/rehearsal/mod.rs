//! Turns a planned set into ordinary fixtures, one for each standard scenario. No I/O.

mod applications;
mod content;
mod manifests;
mod parent;
mod scenarios;
mod script;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use self::applications::RehearsedSet;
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
    /// A rehearsal for each set. `Err` holds the name of a set that has no rollout, or whose applications Argo CD would not make.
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
        let rehearsed = RehearsedSet::new(set, plan, &plan.input.crds);
        let mut rehearsal =
            Self { name: name.to_owned(), fixtures: BTreeMap::new(), replaced: rehearsed.replaced.clone() };
        let notes: String = rehearsed
            .replaced
            .iter()
            .map(|line| format!("# - {}\n", line.replace(char::is_control, " ")))
            .collect();
        let all = if set.is_parent() {
            parent::scenarios(&rehearsed)
        } else {
            scenarios::all(&rehearsed, &plan.intent)
        };
        for scenario in all {
            let mut fixture = json!({"format": 1, "about": scenario.about, "basis": "intent"});
            for (key, value) in scenario.header {
                fixture[key] = value;
            }
            if !rehearsed.settings.is_empty() {
                fixture["settings"] =
                    json!({"resource.customizations": Value::Object(rehearsed.settings.clone()).to_string()});
            }
            // Argo CD reloads the cluster's schema for each event of a CRD, so side by side it hears of them too late.
            if rehearsed.installs_crds {
                fixture["needs"]["ownCluster"] = json!(true);
            }
            fixture["files"] = Value::Object(rehearsed.files().into_iter().chain(scenario.files).collect());
            fixture["manifests"] = scenario.manifests.into_iter().chain(rehearsed.manifests()).collect();
            fixture["steps"] = json!(scenario.steps);
            let text = serde_yaml::to_string(&fixture).unwrap_or_else(|_| fixture.to_string());
            let name = format!("{name}/{}", scenario.name);
            rehearsal.fixtures.insert(name, format!("{PREAMBLE}\n{notes}{text}"));
        }
        rehearsal
    }

    /// Expects the faults that its scenarios provoke on each version, since those say nothing of this set.
    pub fn extend(&self, expectations: &mut Expectations, register: &Register) {
        let provoked = register.faults.iter().filter(|fault| fault.exposure.is_rehearsed).map(|fault| {
            let versions = expectations
                .versions
                .iter()
                .filter(|own| fault.expected_in(expectations, own, None).is_some());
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

/// Makes `name` a DNS label of at most `most` characters that is not in `taken`, and adds it there.
pub fn unique(name: &str, most: usize, taken: &mut BTreeSet<String>) -> String {
    let plain = name.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let plain = Some(plain.trim_matches('-')).filter(|plain| !plain.is_empty()).unwrap_or("x");
    // Long names tend to differ at their ends.
    let cut = |room: usize| match plain.len() <= room {
        true => plain.to_owned(),
        false => format!("{}-{}", &plain[..room / 3], &plain[plain.len() - (room - room / 3 - 1)..]),
    };
    let numbered =
        (2..).map(|number: usize| format!("{}-{number}", cut(most - 1 - number.to_string().len())));
    let mut candidates = std::iter::once(cut(most)).chain(numbered);
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

/// Escapes `${`, so that a user's text is not taken for a placeholder.
fn literal(mut value: Value) -> Value {
    rollcheck_scenario::yaml::each_text(&mut value, &mut |text| *text = text.replace("${", "$${"));
    value
}
