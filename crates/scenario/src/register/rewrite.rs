//! Brings a fault's measurements up to date, and leaves the rest of its file as it was written.

use std::collections::{BTreeMap, BTreeSet};

use super::{Fault, Played, Rate};
use crate::suite::{Observation, flow_list, flow_rates, release_of, scalar};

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
