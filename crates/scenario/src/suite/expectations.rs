//! What each Argo CD version is known to get wrong, and how a result compares with that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use rollcheck_core::history::Rule;
use semver::Version;

use crate::register::{Broken, Fault, Played, Rate, Register, When, release_of};

/// The violations that runs have shown. Whatever is not listed is expected to pass.
#[derive(Debug, Clone)]
pub struct Expectations {
    /// The versions that were run.
    pub versions: BTreeSet<Version>,
    /// By fixture name.
    pub fixtures: BTreeMap<String, Vec<KnownViolation>>,
    /// Set if they follow from a register, which also says what to expect of versions that were never run.
    pub register: Option<Arc<Register>>,
    /// Faults that the user says are fixed, whatever the version.
    pub fixed: BTreeSet<String>,
}

/// A violation that some versions have in one fixture. A field that is `None` matches any.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownViolation {
    pub versions: BTreeSet<Version>,
    pub variant: Option<String>,
    /// The id of a registered fault. If it is `None`, `rule` is not.
    pub fault: Option<String>,
    pub rule: Option<Rule>,
    /// A short name.
    pub application: Option<String>,
    /// A link to the public report.
    pub report: Option<String>,
    /// Whether every run shows it, or only some.
    pub when: When,
    /// The evidence for `when`, where it was recorded.
    pub seen: BTreeMap<Version, Rate>,
}

/// A `pass` or `violation` set against what is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    /// The version whose expectations were used, if this one was never run.
    pub held_to: Option<Version>,
    /// A sentence for each new violation.
    pub news: Vec<String>,
    /// The faults that showed here, and that the version is known to have from other fixtures.
    pub known_elsewhere: BTreeSet<String>,
    /// In a few words each, what the version always shows here and did not.
    pub gone: BTreeSet<String>,
    /// The public reports of the known violations that showed.
    pub reports: Vec<String>,
    /// The violations that the version has in some runs only.
    pub races: Vec<KnownViolation>,
    /// The faults that should be fixed by this version, and that did not show.
    pub fixed: BTreeSet<String>,
}

impl Expectations {
    /// For a pass, `broken` is empty. `portable` has its faults if the fixture is a bundled one: those that the version
    /// has in any fixture are known in this one too.
    pub fn compare(
        &self,
        fixture: &str,
        variant: Option<&str>,
        argocd: &Version,
        broken: &[Broken],
        portable: &[&Fault],
    ) -> Comparison {
        let release = release_of(argocd);
        let version = self.held_to(&release);
        let known = self.known(fixture, variant, argocd);
        let is_ended = |id: &String| {
            self.fixed.contains(id)
                || self
                    .register
                    .as_ref()
                    .and_then(|register| register.get(id))
                    .is_some_and(|fault| fault.read.is_fixed_in(&release))
        };
        let earlier = self.listed(fixture, variant, version).filter_map(|entry| entry.fault.clone());
        let mut fixed = BTreeSet::from_iter(
            earlier.filter(|id| is_ended(id) && known.iter().all(|entry| entry.fault.as_ref() != Some(id))),
        );
        let has = |id: &String| {
            !self.fixed.contains(id)
                && portable
                    .iter()
                    .any(|fault| fault.id == *id && fault.expected_in(self, argocd, None).is_some())
        };

        let (mut news, mut known_elsewhere) = (IndexSet::new(), BTreeSet::new());
        for violation in broken.iter().filter(|violation| !known.iter().any(|known| known.matches(violation)))
        {
            let what = describe(None, Some(violation.rule), violation.application.as_deref());
            match &violation.fault {
                Some(fault) if has(fault) => known_elsewhere.insert(fault.clone()),
                Some(fault) if fixed.contains(fault) || !portable.is_empty() && is_ended(fault) => {
                    news.insert(format!("The fault `{fault}` should be fixed in {argocd}, and still shows."))
                }
                Some(fault) => {
                    let place = if portable.is_empty() { " in this fixture" } else { "" };
                    news.insert(format!(
                        "The {what} is new: {version} is not known to have `{fault}`{place}."
                    ))
                }
                None => news.insert(format!("The {what} is new: {version} is not known to have it.")),
            };
        }
        let shows = |id: &String| broken.iter().any(|violation| violation.fault.as_ref() == Some(id));
        fixed.retain(|id| !shows(id));
        let (mut reports, mut gone) = (IndexSet::new(), BTreeSet::new());
        for known in &known {
            if broken.iter().any(|violation| known.matches(violation)) {
                reports.extend(known.report.clone());
            } else if known.when == When::Always && !known.fault.as_ref().is_some_and(shows) {
                gone.insert(describe(known.fault.as_deref(), known.rule, known.application.as_deref()));
            }
        }
        Comparison {
            held_to: (*version != release).then(|| version.clone()),
            news: news.into_iter().collect(),
            known_elsewhere,
            gone,
            reports: reports.into_iter().collect(),
            races: known.into_iter().filter(|known| known.when == When::Sometimes).collect(),
            fixed,
        }
    }

    /// What a version is known to break. With no register, one that was never run borrows from [`Self::held_to`].
    pub fn known(&self, fixture: &str, variant: Option<&str>, argocd: &Version) -> Vec<KnownViolation> {
        let (release, played) =
            (release_of(argocd), Played { fixture: fixture.to_owned(), variant: variant.map(str::to_owned) });
        let projected = self.register.as_ref().and_then(|register| register.project(&played, &release));
        let mut known = projected
            .unwrap_or_else(|| self.listed(fixture, variant, self.held_to(&release)).cloned().collect());
        known.retain(|entry| entry.fault.as_ref().is_none_or(|id| !self.fixed.contains(id)));
        known
    }

    /// The entries for a version that was run.
    pub fn listed(
        &self,
        fixture: &str,
        variant: Option<&str>,
        version: &Version,
    ) -> impl Iterator<Item = &KnownViolation> {
        self.fixtures.get(fixture).into_iter().flatten().filter(move |known| known.covers(variant, version))
    }

    /// The release itself if it was run, else the nearest older one, else the oldest.
    pub fn held_to<'a>(&'a self, release: &'a Version) -> &'a Version {
        self.versions.range(..=release).next_back().or(self.versions.first()).unwrap_or(release)
    }
}

impl KnownViolation {
    /// Any violation that a fault causes, so far on no version.
    pub fn of_fault(id: &str, when: When) -> Self {
        let (versions, variant, rule, application, report, seen) = Default::default();
        Self { versions, variant, fault: Some(id.to_owned()), rule, application, report, when, seen }
    }

    pub fn covers(&self, variant: Option<&str>, version: &Version) -> bool {
        self.versions.contains(version) && (self.variant.is_none() || self.variant.as_deref() == variant)
    }

    pub(super) fn matches(&self, broken: &Broken) -> bool {
        (self.fault.is_none() || self.fault == broken.fault)
            && self.rule.is_none_or(|rule| rule == broken.rule)
            && (self.application.is_none() || self.application == broken.application)
    }
}

fn describe(fault: Option<&str>, rule: Option<Rule>, application: Option<&str>) -> String {
    let what = fault.map(|id| format!("fault `{id}`")).or(rule.map(|rule| format!("violation of `{rule}`")));
    what.unwrap_or_default() + &application.map(|name| format!(" at {name}")).unwrap_or_default()
}
