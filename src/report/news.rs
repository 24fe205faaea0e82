//! Whether a result is news. Its verdict comes from the history alone; this sets it against what is known.

use std::collections::BTreeSet;

use rollcheck_core::history::{Header, Rule, Verdict};
use rollcheck_scenario::suite::{Expectations, KnownViolation, When, release_of};

use super::Outcome;
use crate::catalog;
use crate::controller::ARGOCD;

/// The rules that break when Argo CD stands still.
const STALLS: [Rule; 2] = [Rule::Progress, Rule::Termination];

impl Outcome {
    /// `unreached` is what a `wait` still lacked when Argo CD came to rest.
    pub(super) fn weigh(&mut self, header: &Header, unreached: Option<String>, expectations: &Expectations) {
        match (self.verdict, &*header.controller) {
            (Verdict::Pass | Verdict::Violation, ARGOCD) => self.compare(header, unreached, expectations),
            (Verdict::Inconclusive, ARGOCD) if unreached.is_some() => {
                let release = release_of(&header.argocd);
                let version = expectations.held_to(&release);
                let mut known = expectations.listed(&header.fixture, header.variant.as_deref(), version);
                let stalls = known.any(|known| {
                    known.when == When::Always && rules_of(known).iter().any(|rule| STALLS.contains(rule))
                });
                let can_play = catalog::played_in(header).is_some_and(|fixture| {
                    fixture
                        .needs(header.variant.as_deref())
                        .argocd
                        .as_ref()
                        .is_none_or(|oldest| oldest <= version)
                });
                if can_play && !stalls {
                    self.differences
                        .push(format!("This is new: no known fault of {version} accounts for it."));
                    (self.unreached, self.held_to) =
                        (unreached, (*version != release).then(|| version.clone()));
                }
            }
            // Argo CD's known faults excuse no other controller.
            (Verdict::Violation, other) => {
                self.differences.push(format!("The controller `{other}` should pass."))
            }
            _ => {}
        }
        self.expected = self.differences.is_empty();
    }

    fn compare(&mut self, header: &Header, unreached: Option<String>, expectations: &Expectations) {
        // In a user's own fixture, a registered fault is what the user wants to hear of.
        let mut portable = self.faults();
        if !portable.is_empty() && catalog::played_in(header).is_none() {
            portable.clear();
        }
        let comparison = expectations.compare(
            &header.fixture,
            header.variant.as_deref(),
            &header.argocd,
            &self.broken(),
            &portable,
        );
        let is_usual = comparison.news.is_empty() && comparison.known_elsewhere.is_empty();
        // A run that ended early may have missed a fault, and so may format 1, which lacks some rules' evidence.
        if self.is_decided() && (is_usual || unreached.is_none()) {
            self.fixed = comparison.fixed;
            self.gone = if header.format > 1 { comparison.gone } else { BTreeSet::new() };
        }
        // A stray fault that holds nothing up does not say why Argo CD came to rest.
        let is_stray = |violation: &crate::Violation| {
            !STALLS.contains(&violation.rule)
                && violation.fault.as_ref().is_some_and(|id| comparison.known_elsewhere.contains(id))
        };
        self.unreached = unreached.filter(|_| self.violations.iter().all(is_stray));
        self.differences = comparison.news;
        self.known_elsewhere = comparison.known_elsewhere;
        self.reports = comparison.reports;
        self.held_to = comparison.held_to;
        self.races = comparison.races.iter().flat_map(rules_of).collect();
        self.racing_faults = comparison.races.into_iter().filter_map(|known| known.fault).collect();
    }
}

fn rules_of(known: &KnownViolation) -> BTreeSet<Rule> {
    let registered = || Some(catalog::fault(known.fault.as_ref()?)?.rules.clone());
    known.rule.map(|rule| BTreeSet::from([rule])).or_else(registered).unwrap_or_default()
}
