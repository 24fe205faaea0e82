//! How many cases the rules judged, and the violations that they found.

use std::collections::BTreeMap;

use super::Violation;
use crate::history::Rule;

/// How many cases each rule judged. A rule that had nothing to judge has 0, and has shown nothing by holding.
pub type Judged = BTreeMap<Rule, usize>;

#[derive(Debug)]
pub struct Findings {
    pub violations: Vec<Violation>,
    pub judged: Judged,
}

impl Default for Findings {
    fn default() -> Self {
        Self { violations: Vec::new(), judged: Rule::ALL.map(|rule| (rule, 0)).into() }
    }
}

impl Findings {
    pub fn count(&mut self, rule: Rule, cases: usize) {
        *self.judged.entry(rule).or_default() += cases;
    }

    /// Counts one case, and records its violation if it has one.
    pub fn judge(&mut self, rule: Rule, violation: Option<Violation>) {
        self.count(rule, 1);
        self.violations.extend(violation);
    }
}
