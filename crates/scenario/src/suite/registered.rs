//! The expectations that follow from the register of faults.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use semver::Version;

use super::{Expectations, KnownViolation};
use crate::register::{Fault, Played, Register, When};

impl Register {
    /// What any release is expected to show in a fixture. `None` if no version shows anything there.
    pub(crate) fn project(&self, played: &Played, release: &Version) -> Option<Vec<KnownViolation>> {
        let rows =
            Vec::from_iter(self.faults.iter().filter_map(|fault| Some((fault, fault.measured.get(played)?))));
        let known = rows.iter().filter_map(|(fault, rates)| {
            let known = KnownViolation::of_fault(&fault.id, fault.when(rates, release)?);
            Some(KnownViolation { report: fault.reports.first().cloned(), ..known })
        });
        (!rows.is_empty()).then(|| known.collect())
    }

    /// Each fault is expected in the fixtures, and on the versions, in which it has shown.
    pub fn expectations(&self) -> Expectations {
        let mut fixtures = BTreeMap::<String, Vec<KnownViolation>>::new();
        let versions = self.versions();
        for fault in &self.faults {
            for (played, rates) in &fault.measured {
                for when in [When::Always, When::Sometimes] {
                    let fits = |version: &Version| {
                        versions.contains(version) && fault.when(rates, version) == Some(when)
                    };
                    let seen =
                        BTreeMap::from_iter(rates.clone().into_iter().filter(|(version, _)| fits(version)));
                    let known = KnownViolation {
                        versions: seen.keys().cloned().collect(),
                        variant: played.variant.clone(),
                        report: fault.reports.first().cloned(),
                        seen,
                        ..KnownViolation::of_fault(&fault.id, when)
                    };
                    if !known.versions.is_empty() {
                        fixtures.entry(played.fixture.clone()).or_default().push(known);
                    }
                }
            }
        }
        Expectations { versions, fixtures, register: Some(Arc::new(self.clone())), fixed: BTreeSet::new() }
    }
}

impl Fault {
    /// The fixture in which `expectations` expect it on this version. Those of the register agree with [`Self::is_in`],
    /// and a user's own take its place. An entry that names no fault counts for each fault of its fixture and rule.
    pub fn expected_in(
        &self,
        expectations: &Expectations,
        version: &Version,
        variant: Option<&str>,
    ) -> Option<&Played> {
        let is_it = |known: &KnownViolation| match &known.fault {
            Some(fault) => *fault == self.id,
            None => known.rule.is_some_and(|rule| self.rules.contains(&rule)),
        };
        let mut candidates =
            self.measured.keys().filter(|played| variant.is_none() || played.variant.as_deref() == variant);
        candidates.find(|played| {
            expectations.known(&played.fixture, played.variant.as_deref(), version).iter().any(is_it)
        })
    }
}
