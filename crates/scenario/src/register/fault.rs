//! One of Argo CD's faults, and which versions have it.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::history::Rule;
use semver::Version;
use serde::Serialize;

use super::{Rate, Severity, When};

#[derive(Debug, Clone)]
pub struct Fault {
    /// Its file's stem, which never changes.
    pub id: String,
    pub title: String,
    pub severity: Severity,
    pub about: String,
    pub exposure: Exposure,
    pub reports: Vec<String>,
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

#[derive(Debug, Clone, Default, Serialize)]
pub struct Releases {
    pub introduced: Option<Version>,
    pub fixed: BTreeSet<Version>,
    pub sources: Vec<String>,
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
        let is_race = rates.values().any(|rate| rate.is_mixed());
        let by_rate = |rate: &Rate| {
            (rate.shown > 0).then(|| if rate.is_certain(is_race) { When::Always } else { When::Sometimes })
        };
        if let Some(rate) = rates.get(release) {
            return by_rate(rate);
        }
        if self.read.rules_out(release, rates) {
            return None;
        }
        let (older, newer) = (rates.range(..release).next_back(), rates.range(release..).next());
        // Between two versions that differ, nobody knows yet at which release it changed.
        match [older, newer].map(|side| side.map(|(_, rate)| by_rate(rate))) {
            [Some(one), Some(other)] if one != other => Some(When::Sometimes),
            [one, other] => one.or(other).flatten(),
        }
    }

    /// What a user can do about it, in a sentence or two.
    pub fn advice(&self) -> String {
        let fixed = Vec::from_iter(self.read.fixed.iter().map(Version::to_string)).join(" and ");
        let upgrade = (!fixed.is_empty()).then(|| format!("By upstream's history, it is fixed in {fixed}."));
        let sentences =
            Vec::from_iter(self.workaround.iter().map(|workaround| workaround.text.clone()).chain(upgrade));
        if sentences.is_empty() { "No workaround or fix is known.".to_owned() } else { sentences.join(" ") }
    }

    pub fn fixtures(&self) -> indexmap::IndexSet<&str> {
        self.measured.keys().map(|played| played.fixture.as_str()).collect()
    }
}

impl Releases {
    /// Whether the release came before the fault or after its fix. A fix that was measured not to work does not count.
    fn rules_out(&self, release: &Version, rates: &BTreeMap<Version, Rate>) -> bool {
        let has_outlived = rates
            .range(..release)
            .next_back()
            .is_some_and(|(older, rate)| rate.shown > 0 && self.is_fixed_in(older));
        self.is_fixed_in(release) && !has_outlived
            || self.introduced.as_ref().is_some_and(|first| release < first)
    }

    /// A fix counts for the rest of its branch, and the newest one for every later branch too.
    pub fn is_fixed_in(&self, release: &Version) -> bool {
        let is_on_branch =
            |fix: &Version| (fix.major, fix.minor) == (release.major, release.minor) || fix.patch == 0;
        self.fixed.range(..=release).any(|fix| is_on_branch(fix) || self.fixed.last() == Some(fix))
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
