//! The register of Argo CD's faults: what each is, which versions have it, and what to do about it.

mod fault;
mod rate;
mod read;
mod rewrite;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use fault::{Exposure, Fault, Played, Releases, Workaround};
pub use rate::Rate;
use semver::Version;
pub use shape::{Need, Severity};

use crate::suite::{Expectations, KnownViolation, When};
use crate::yaml::Error;

#[derive(Debug, Clone, Default)]
pub struct Register {
    /// The unsafe ones first, and then by id.
    pub faults: Vec<Fault>,
}

impl Register {
    /// Reads each fault from its id and its file's text.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        let faults = files.into_iter().map(|(id, text)| Fault::parse(id, text));
        let mut faults = faults.collect::<Result<Vec<_>, _>>()?;
        faults.sort_by(|one, other| (one.severity, &one.id).cmp(&(other.severity, &other.id)));
        Ok(Self { faults })
    }

    pub fn get(&self, id: &str) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.id == id)
    }

    /// The versions on which the whole catalogue was played. On others, only a few faults have been placed.
    pub fn versions(&self) -> BTreeSet<Version> {
        let rows = Vec::from_iter(self.faults.iter().flat_map(|fault| fault.measured.values()));
        let is_usual = |version: &&Version| {
            4 * rows.iter().filter(|row| row.contains_key(version)).count() > 3 * rows.len()
        };
        BTreeSet::from_iter(rows.iter().flat_map(|row| row.keys()))
            .into_iter()
            .filter(is_usual)
            .cloned()
            .collect()
    }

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

pub fn schema() -> serde_json::Value {
    crate::yaml::shape::schema::<shape::Fault>("rollcheck fault")
}

#[cfg(test)]
pub fn bundled_for_tests() -> Register {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../faults")).unwrap().map(|entry| {
            let path = entry.unwrap().path();
            (path.file_stem().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap())
        });
    let files = Vec::from_iter(files);
    Register::parse(files.iter().map(|(id, text)| (id.as_str(), text.as_str()))).unwrap()
}
