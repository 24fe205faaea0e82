//! Brings expectations into line with what runs have shown, changing no more than it must.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::history::Rule;
use semver::Version;

use super::{Broken, Expectations, KnownViolation, Observation, When, release_of};
use crate::register::{Fault, Rate, Register};

/// Fewer attempts say too little even of a violation that is not known to be a race.
const FEWEST: usize = 5;

/// The attempts at one variant on one version.
struct Attempts<'a> {
    version: &'a Version,
    variant: Option<&'a str>,
    all: Vec<&'a Observation>,
    register: &'a Register,
}

impl Expectations {
    /// `variants` gives all the variants of a fixture, as far as they are known.
    pub fn learn(
        &mut self,
        observations: &[Observation],
        register: &Register,
        variants: impl Fn(&str) -> Vec<String>,
    ) {
        self.register = None;
        let mut groups: BTreeMap<_, Vec<&Observation>> = BTreeMap::new();
        for seen in observations {
            groups
                .entry((release_of(&seen.argocd), &seen.fixture, seen.variant.as_deref()))
                .or_default()
                .push(seen);
        }
        for ((version, fixture, variant), all) in groups {
            self.adopt(&version);
            let entries = self.fixtures.entry(fixture.clone()).or_default();
            Attempts { version: &version, variant, all, register }.teach(entries, &variants(fixture));
        }
        self.fixtures.retain(|_, entries| !entries.is_empty());
    }

    /// A new version inherits the entries of its [`Self::held_to`] version, for the fixtures that were not run on it.
    fn adopt(&mut self, version: &Version) {
        let model = self.held_to(version).clone();
        for known in self.fixtures.values_mut().flatten().filter(|known| known.versions.contains(&model)) {
            known.versions.insert(version.clone());
        }
        self.versions.insert(version.clone());
    }
}

impl Attempts<'_> {
    fn teach(&self, entries: &mut Vec<KnownViolation>, variants: &[String]) {
        let covering =
            Vec::from_iter(entries.iter().filter(|known| known.covers(self.variant, self.version)).cloned());
        for old in &covering {
            let rate = self.rate(old);
            // A race that did not show this time has not been shown to be gone.
            let when = match old.when {
                When::Always if rate.shown == rate.of => continue,
                When::Always if rate.shown == 0 && self.is_telling(old) => None,
                When::Always => Some(When::Sometimes),
                When::Sometimes
                    if rate.shown == rate.of && self.is_telling(old) && self.has_never_missed(old) =>
                {
                    Some(When::Always)
                }
                When::Sometimes => continue,
            };
            self.withdraw(entries, old, variants);
            when.into_iter().for_each(|when| self.enter(entries, KnownViolation { when, ..old.clone() }));
        }
        let is_new = |broken: &&Broken| !covering.iter().any(|known| known.matches(broken));
        let new = BTreeSet::from_iter(self.all.iter().flat_map(|seen| &seen.broken).filter(is_new));
        for (fault, rule) in BTreeSet::from_iter(new.iter().map(|broken| (&broken.fault, broken.rule))) {
            let registered = fault.as_ref().and_then(|id| self.register.get(id));
            let is_alike = |known: &&KnownViolation| known.rule == Some(rule) && known.fault == *fault;
            let inherited = entries.iter().filter(is_alike).find_map(|known| known.report.clone());
            let report = registered.and_then(|fault| fault.reports.first().cloned()).or(inherited);
            for application in self.applications(&new, fault.as_deref(), rule) {
                let any = KnownViolation::of_fault("", When::Sometimes);
                let known = KnownViolation {
                    fault: fault.clone(),
                    rule: Some(rule),
                    application,
                    report: report.clone(),
                    ..any
                };
                let is_certain = !self.rate(&known).is_mixed() && self.is_telling(&known);
                self.enter(
                    entries,
                    KnownViolation { when: if is_certain { When::Always } else { When::Sometimes }, ..known },
                );
            }
        }
        entries.retain(|known| !known.versions.is_empty());
    }

    fn rate(&self, known: &KnownViolation) -> Rate {
        Rate::count(self.all.iter().map(|seen| seen.broken.iter().any(|broken| known.matches(broken))))
    }

    /// Whether there are so many attempts that a race would not explain their all being alike.
    fn is_telling(&self, known: &KnownViolation) -> bool {
        let is_race = known.fault.as_ref().and_then(|id| self.register.get(id)).is_some_and(Fault::is_race);
        self.all.len() >= if is_race { Rate::ENOUGH } else { FEWEST }
    }

    /// Whether an entry says `sometimes` only because it rested on too few attempts.
    fn has_never_missed(&self, known: &KnownViolation) -> bool {
        known.seen.get(self.version).is_some_and(|rate| rate.shown == rate.of)
    }

    /// Applications are named only where the same ones are at fault each time.
    fn applications(
        &self,
        new: &BTreeSet<&Broken>,
        fault: Option<&str>,
        rule: Rule,
    ) -> BTreeSet<Option<String>> {
        let at_fault = |seen: &&Observation| -> BTreeSet<Option<String>> {
            let caused = seen.broken.iter().filter(|broken| {
                new.contains(broken) && (broken.fault.as_deref(), broken.rule) == (fault, rule)
            });
            caused.map(|broken| broken.application.clone()).collect()
        };
        let mut sets = BTreeSet::from_iter(self.all.iter().map(at_fault).filter(|set| !set.is_empty()));
        // It is chance which application of a step exceeds `maxUpdate`, so none is named.
        let is_steady = sets.len() == 1 && rule != Rule::MaxUpdate;
        sets.pop_first().filter(|_| is_steady).unwrap_or_else(|| BTreeSet::from([None]))
    }

    /// Takes this version and variant out of an entry. One that covered all variants goes on to cover the others.
    fn withdraw(&self, entries: &mut Vec<KnownViolation>, old: &KnownViolation, variants: &[String]) {
        for known in entries.iter_mut().filter(|known| is_alike(known, old)) {
            known.versions.remove(self.version);
            known.seen.remove(self.version);
        }
        let others =
            variants.iter().filter(|name| old.variant.is_none() && Some(name.as_str()) != self.variant);
        for name in others.filter(|_| self.variant.is_some()) {
            self.merge(entries, KnownViolation { variant: Some(name.clone()), ..old.clone() }, None);
        }
    }

    fn enter(&self, entries: &mut Vec<KnownViolation>, known: KnownViolation) {
        let rate = self.rate(&known);
        self.merge(entries, KnownViolation { variant: self.variant.map(str::to_owned), ..known }, Some(rate));
    }

    /// Adds this version to the entry that is like `new`, or to a new one.
    fn merge(&self, entries: &mut Vec<KnownViolation>, new: KnownViolation, rate: Option<Rate>) {
        let index = entries.iter().position(|known| is_alike(known, &new)).unwrap_or_else(|| {
            entries.push(KnownViolation { versions: BTreeSet::new(), seen: BTreeMap::new(), ..new });
            entries.len() - 1
        });
        entries[index].versions.insert(self.version.clone());
        entries[index].seen.extend(rate.map(|rate| (self.version.clone(), rate)));
    }
}

/// Whether two entries differ only in their versions.
fn is_alike(one: &KnownViolation, other: &KnownViolation) -> bool {
    KnownViolation { versions: other.versions.clone(), seen: other.seen.clone(), ..one.clone() } == *other
}

#[cfg(test)]
mod tests;
