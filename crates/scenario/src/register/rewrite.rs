//! Brings a fault's measurements up to date, and leaves the rest of its file as it was written.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::history::Rule;
use semver::Version;
use serde::Serialize;

use super::{Fault, Played, Rate, release_of};

/// One attempt that ended as `pass` or `violation`.
#[derive(Debug, Clone)]
pub struct Observation {
    pub fixture: String,
    pub variant: Option<String>,
    pub argocd: Version,
    pub broken: Vec<Broken>,
}

/// As much of a violation as expectations speak of.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Broken {
    pub fault: Option<String>,
    pub rule: Rule,
    pub application: Option<String>,
}

impl Fault {
    /// Replaces the counts of whatever was played. A fixture that no longer shows the fault anywhere is dropped.
    pub fn measure(&mut self, observations: &[Observation]) {
        let mut rows = BTreeMap::<Played, BTreeMap<_, Vec<bool>>>::new();
        for seen in observations {
            let caused = seen.broken.iter().filter(|broken| broken.fault.as_ref() == Some(&self.id));
            let rules = BTreeSet::from_iter(caused.map(|broken| broken.rule));
            let played = Played { fixture: seen.fixture.clone(), variant: seen.variant.clone() };
            rows.entry(played)
                .or_default()
                .entry(release_of(&seen.argocd))
                .or_default()
                .push(!rules.is_empty());
            self.rules.extend(rules);
        }
        for (played, row) in rows {
            let rates = row.into_iter().map(|(version, attempts)| (version, Rate::count(attempts)));
            self.measured.entry(played).or_default().extend(rates);
        }
        self.measured.retain(|_, row| row.values().any(|rate| rate.shown > 0));
    }

    /// `text` is the fault's file. Its `rules` and `measured` are taken out, and written anew at its end.
    pub fn rewrite(&self, text: &str) -> String {
        let mut is_generated = false;
        let kept = text.lines().filter(|line| {
            if line.starts_with(|letter: char| !letter.is_whitespace() && letter != '-') {
                is_generated = line.starts_with("rules:") || line.starts_with("measured:");
            }
            !is_generated
        });
        let mut lines = Vec::from_iter(kept.map(str::to_owned));
        if !self.measured.is_empty() {
            lines.extend([format!("rules: {}", flow_list(&self.rules)), "measured:".to_owned()]);
            let rows = self.measured.iter();
            lines.extend(
                rows.map(|(played, row)| format!("  {}: {}", scalar(played.to_string()), flow_rates(row))),
            );
        }
        lines.join("\n") + "\n"
    }
}

pub fn flow_list<T: ToString>(items: &BTreeSet<T>) -> String {
    format!("[{}]", items.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

pub fn flow_rates(rates: &BTreeMap<Version, Rate>) -> String {
    format!(
        "{{{}}}",
        Vec::from_iter(rates.iter().map(|(version, rate)| format!("{version}: {rate}"))).join(", ")
    )
}

/// A word on one line, quoted only if YAML needs that.
pub fn scalar(word: impl Serialize) -> String {
    let yaml = serde_yaml::to_string(&word).ok().filter(|yaml| yaml.lines().count() == 1);
    yaml.map_or_else(|| serde_json::json!(word).to_string(), |yaml| yaml.trim_end().to_owned())
}
