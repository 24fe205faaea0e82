//! Turns a planned set into ordinary fixtures, one for each standard scenario. No I/O.

mod applications;
mod manifests;
mod scenarios;
mod script;

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::history::Rule;
use serde_json::{Value, json};

use self::applications::RehearsedSet;
use crate::plan::{Intent, SetPlan};
use crate::suite::{Expectations, KnownViolation, When};

/// Faults that need only a slow sync, a failed one or a hook, each with the bundled fixture that shows it.
const IN_ANY_SCENARIO: [(&str, Rule); 3] = [
    ("rollout/idle-while-waiting", Rule::Loop),
    ("retries/failed-hook-deleted", Rule::Hooks),
    ("hooks/named-pre-sync", Rule::Hooks),
];

/// An application's own manifests, or the reason why it gets only a stand-in Deployment.
pub type Rendered = Result<Vec<Value>, String>;

#[derive(Debug)]
pub struct Rehearsal {
    /// Each fixture's text, by its name.
    pub fixtures: BTreeMap<String, String>,
    /// A line for each way in which the fixtures differ from the user's files.
    pub replaced: Vec<String>,
    /// For each fixture, the bundled fixtures that can trigger the same faults.
    likenesses: Vec<(String, &'static [&'static str])>,
}

impl Rehearsal {
    /// `rendered` is in the order of the set's members. `crds` are the texts of the CRDs on the user's clusters.
    pub fn of(name: &str, set: &SetPlan, rendered: Vec<Rendered>, crds: &[String], intent: &Intent) -> Self {
        let rehearsed = RehearsedSet::new(set, rendered, crds);
        let mut rehearsal =
            Self { fixtures: BTreeMap::new(), replaced: rehearsed.replaced.clone(), likenesses: Vec::new() };
        let notes: String = rehearsed
            .replaced
            .iter()
            .map(|line| format!("# - {}\n", line.replace(char::is_control, " ")))
            .collect();
        for scenario in scenarios::all(&rehearsed, intent) {
            let mut fixture = json!({"format": 1, "about": scenario.about, "basis": "intent"});
            for (key, value) in scenario.header {
                fixture[key] = value;
            }
            fixture["files"] = Value::Object(rehearsed.files().into_iter().chain(scenario.files).collect());
            fixture["manifests"] = scenario.manifests.into_iter().chain(rehearsed.manifests()).collect();
            fixture["steps"] = json!(scenario.steps);
            let text = serde_yaml::to_string(&fixture).unwrap_or_else(|_| fixture.to_string());
            let name = format!("{name}/{}", scenario.name);
            rehearsal.fixtures.insert(
                name.clone(),
                format!("# Written by `rollcheck rehearse`, which replaced:\n{notes}{text}"),
            );
            rehearsal.likenesses.push((name, scenario.like));
        }
        rehearsal
    }

    /// Expects the known faults of the similar bundled fixtures, since those are Argo CD's and say nothing of this set.
    pub fn extend(&self, expectations: &mut Expectations) {
        for (name, like) in &self.likenesses {
            let known = like.iter().filter_map(|like| expectations.fixtures.get(*like)).flatten();
            let anywhere = IN_ANY_SCENARIO.iter().flat_map(|(fixture, rule)| {
                expectations.fixtures.get(*fixture).into_iter().flatten().filter(|known| known.rule == *rule)
            });
            let of_any_set = known.filter(|known| known.rule != Rule::Expect).chain(anywhere);
            let loosened = of_any_set.map(|known| KnownViolation {
                variant: None,
                application: None,
                when: When::Sometimes,
                ..known.clone()
            });
            // An application that counts as done too early also frees a `maxUpdate` slot, so both rules can break.
            let with_its_twin = |known: KnownViolation| {
                let twin = (known.rule == Rule::Order)
                    .then(|| KnownViolation { rule: Rule::MaxUpdate, ..known.clone() });
                std::iter::once(known).chain(twin)
            };
            let loosened: Vec<_> = loosened.flat_map(with_its_twin).collect();
            expectations.fixtures.entry(name.clone()).or_insert(loosened);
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
    crate::plan::each_text(&mut value, &mut |text| *text = text.replace("${", "$${"));
    value
}
