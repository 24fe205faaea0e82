//! One of Argo CD's faults, and which versions have it.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::check::Violation;
use rollcheck_core::history::{Basis, Rule};
use semver::Version;
use serde::Serialize;

use super::{Rate, Releases, Severity, Standing, When};

#[derive(Debug, Clone)]
pub struct Fault {
    /// Its file's stem, which never changes.
    pub id: String,
    pub title: String,
    pub severity: Severity,
    pub about: String,
    pub exposure: Exposure,
    pub reports: Vec<String>,
    pub standing: Standing,
    pub evidence: Evidence,
    /// What to do about a deliberate fault for which no fixture shows a workaround.
    pub instead: Option<String>,
    /// `Intent` if the docs do not promise its case, even where they promise the rule that it breaks.
    pub basis: Basis,
    pub workaround: Option<Workaround>,
    pub read: Releases,
    pub rules: BTreeSet<Rule>,
    /// The fixtures that show it, the plainest first.
    pub measured: indexmap::IndexMap<Played, BTreeMap<Version, Rate>>,
}

#[derive(Debug, Clone)]
pub struct Exposure {
    pub text: String,
    pub variant: Option<String>,
    pub is_rehearsed: bool,
}

#[derive(Debug, Clone)]
pub struct Workaround {
    pub text: String,
    pub shown_by: Played,
}

/// Why a fault has its standing. A file of format 1 gives none.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Evidence {
    pub text: String,
    pub links: Vec<String>,
}

/// A fixture, or one of its variants.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Played {
    pub fixture: String,
    pub variant: Option<String>,
}

impl Fault {
    /// The rate over all of its fixtures, on each version on which it was measured.
    pub fn rates(&self) -> BTreeMap<&Version, Rate> {
        let mut rates = BTreeMap::<_, Rate>::new();
        for (version, rate) in self.measured.values().flatten() {
            rates.entry(version).and_modify(|sum| *sum = [*sum, *rate].into_iter().sum()).or_insert(*rate);
        }
        rates
    }

    /// Whether some fixture shows it in only some attempts.
    pub fn is_race(&self) -> bool {
        self.measured.values().flatten().any(|(_, rate)| rate.is_mixed())
    }

    /// Whether a version has the fault, or may have it: whether one of its fixtures can show it there.
    pub fn is_in(&self, version: &Version) -> bool {
        self.measured.values().any(|rates| self.when(rates, &release_of(version)).is_some())
    }

    /// How often a fixture with these `rates` shows it on a release: `None` if never. A measurement decides. Without
    /// one, upstream's history does, and then the measured versions on either side.
    pub(crate) fn when(&self, rates: &BTreeMap<Version, Rate>, release: &Version) -> Option<When> {
        if rates.contains_key(release) {
            return self.when_measured(rates, release);
        }
        if self.is_ruled_out(rates, release) {
            return None;
        }
        // A version that is free of it through a fix says nothing of a release that lacks the fix.
        let is_telling =
            |(version, rate): &(&Version, &Rate)| rate.shown > 0 || !self.read.is_fixed_in(version);
        let sides = [rates.range(..release).rfind(is_telling), rates.range(release..).find(is_telling)];
        // Between two versions that differ, nobody knows yet at which release it changed.
        let when = match sides.map(|side| side.map(|(version, _)| self.when_measured(rates, version))) {
            [Some(one), Some(other)] if one != other => When::Sometimes,
            [one, other] => one.or(other).flatten()?,
        };
        Some(if self.read.may_be_fixed_in(release) { When::Sometimes } else { when })
    }

    fn when_measured(&self, rates: &BTreeMap<Version, Rate>, version: &Version) -> Option<When> {
        let (rate, is_race) = (rates.get(version)?, rates.values().any(|rate| rate.is_mixed()));
        if rate.shown > 0 {
            return Some(if rate.is_certain(is_race) { When::Always } else { When::Sometimes });
        }
        // A few misses do not show that a race has ended, so the last version that showed it, or was tried enough, does.
        let (_, last) =
            rates.range(..=version).rfind(|(_, rate)| rate.shown > 0 || rate.of >= Rate::ENOUGH)?;
        (is_race && last.shown > 0 && !self.read.is_fixed_in(version)).then_some(When::Sometimes)
    }

    /// Whether the release came before the fault or after its fix. A fix that was measured not to work does not count.
    fn is_ruled_out(&self, rates: &BTreeMap<Version, Rate>, release: &Version) -> bool {
        let has_outlived = rates
            .range(..release)
            .next_back()
            .is_some_and(|(older, rate)| rate.shown > 0 && self.read.is_fixed_in(older));
        self.read.is_fixed_in(release) && !has_outlived
            || self.read.introduced.as_ref().is_some_and(|first| release < first)
    }

    pub fn is_deliberate(&self) -> bool {
        self.standing == Standing::Deliberate
    }

    /// Its standing, and the reason for it.
    pub fn standing_in_words(&self) -> String {
        let gloss = if self.is_deliberate() { ", so by design" } else { "" };
        format!("{}{gloss}. {}", self.standing, self.evidence.text).trim_end().to_owned()
    }

    /// What a user can do, short of an upgrade. A deliberate fault always has something.
    pub fn remedy(&self) -> Option<&str> {
        self.workaround.as_ref().map(|workaround| &*workaround.text).or(self.instead.as_deref())
    }

    /// What a user can do about it, in a sentence or two.
    pub fn advice(&self) -> String {
        let design = self.is_deliberate().then_some("This is by design.");
        let upgrade = self.read.course(None).map(|course| format!("By upstream's history, it is {course}."));
        let sentences = Vec::from_iter([design, self.remedy(), upgrade.as_deref()].into_iter().flatten());
        if sentences.is_empty() { "No workaround or fix is known.".to_owned() } else { sentences.join(" ") }
    }

    /// Makes a violation that it caused rest on intent, unless the docs promise what was broken in this case too.
    pub fn qualify(&self, violation: &mut Violation) {
        if violation.basis == Basis::Documented && self.basis == Basis::Intent {
            violation.basis = Basis::Intent;
            violation.source = self.reports.first().cloned().or(violation.source.take());
        }
    }

    pub fn fixtures(&self) -> indexmap::IndexSet<&str> {
        self.measured.keys().map(|played| played.fixture.as_str()).collect()
    }
}

impl std::fmt::Display for Played {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.fixture)?;
        self.variant.iter().try_for_each(|variant| write!(f, " ({variant})"))
    }
}

/// A version without its pre-release and build suffixes.
pub fn release_of(version: &Version) -> Version {
    Version::new(version.major, version.minor, version.patch)
}
