//! Brings expectations into line with what runs have shown, changing no more than it must.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::history::Rule;
use semver::Version;

use super::{Expectations, KnownViolation, When};

/// One attempt that ended as `pass` or `violation`.
#[derive(Debug, Clone)]
pub struct Observation {
    pub fixture: String,
    pub variant: Option<String>,
    pub argocd: Version,
    /// Each violation's rule and application.
    pub broken: Vec<(Rule, Option<String>)>,
}

impl Expectations {
    /// `variants` gives all the variants of a fixture, as far as they are known.
    pub fn learn(&mut self, observations: &[Observation], variants: impl Fn(&str) -> Vec<String>) {
        let mut groups: BTreeMap<_, Vec<&Observation>> = BTreeMap::new();
        for seen in observations {
            let release = Version::new(seen.argocd.major, seen.argocd.minor, seen.argocd.patch);
            groups.entry((release, &seen.fixture)).or_default().push(seen);
        }
        for ((version, fixture), attempts) in groups {
            self.adopt(&version);
            let agrees = |seen: &&Observation| {
                self.compare(fixture, seen.variant.as_deref(), &version, &seen.broken).expected
            };
            if !attempts.iter().all(agrees) {
                let entries = self.fixtures.entry(fixture.clone()).or_default();
                let mut unplayed = variants(fixture);
                unplayed.retain(|name| attempts.iter().all(|seen| seen.variant.as_ref() != Some(name)));
                spell_out(entries, &version, &unplayed);
                relearn(entries, &version, &attempts);
            }
        }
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

/// Copies each entry that covers all variants to the unplayed ones, since `relearn` is about to drop it.
fn spell_out(entries: &mut Vec<KnownViolation>, version: &Version, unplayed: &[String]) {
    let general = entries.iter().filter(|known| known.when == When::Always && known.covers(None, version));
    let spelt = general.flat_map(|known| {
        unplayed.iter().map(|name| KnownViolation {
            versions: BTreeSet::from([version.clone()]),
            variant: Some(name.clone()),
            ..known.clone()
        })
    });
    entries.extend(spelt.collect::<Vec<_>>());
}

fn relearn(entries: &mut Vec<KnownViolation>, version: &Version, attempts: &[&Observation]) {
    let variants: BTreeSet<_> = attempts.iter().map(|seen| &seen.variant).collect();
    let before = entries.clone();
    // A race that did not show this time has not been shown to be gone.
    for known in entries.iter_mut().filter(|known| known.when == When::Always) {
        if known.variant.is_none() || variants.contains(&known.variant) {
            known.versions.remove(version);
        }
    }
    for variant in variants {
        let attempts: Vec<_> = attempts.iter().copied().filter(|seen| seen.variant == *variant).collect();
        for (rule, application, when) in summarise(&attempts) {
            let violation = (rule, application.clone());
            if entries
                .iter()
                .any(|known| known.covers(variant.as_deref(), version) && known.matches(&violation))
            {
                continue;
            }
            let report =
                before.iter().filter(|known| known.rule == rule).find_map(|known| known.report.clone());
            let new = KnownViolation {
                versions: BTreeSet::new(),
                variant: variant.clone(),
                rule,
                application,
                report,
                when,
            };
            let is_alike =
                |known: &KnownViolation| KnownViolation { versions: BTreeSet::new(), ..known.clone() } == new;
            let index = entries.iter().position(is_alike).unwrap_or_else(|| {
                entries.push(new.clone());
                entries.len() - 1
            });
            entries[index].versions.insert(version.clone());
        }
    }
    entries.retain(|known| !known.versions.is_empty());
}

/// An application is named only where the same ones are at fault each time.
fn summarise(attempts: &[&Observation]) -> Vec<(Rule, Option<String>, When)> {
    let rules: BTreeSet<Rule> =
        attempts.iter().flat_map(|seen| &seen.broken).map(|(rule, _)| *rule).collect();
    let mut summary = Vec::new();
    for rule in rules {
        let at_fault = |seen: &&Observation| -> BTreeSet<Option<String>> {
            seen.broken.iter().filter(|(own, _)| *own == rule).map(|(_, name)| name.clone()).collect()
        };
        let mut sets: BTreeSet<_> = attempts.iter().map(at_fault).collect();
        let when = if sets.remove(&BTreeSet::new()) { When::Sometimes } else { When::Always };
        // It is chance which application of a step exceeds `maxUpdate`, so none is named.
        let is_steady = sets.len() == 1 && rule != Rule::MaxUpdate;
        let names = sets.pop_first().filter(|_| is_steady).unwrap_or_else(|| BTreeSet::from([None]));
        summary.extend(names.into_iter().map(|name| (rule, name, when)));
    }
    summary
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: &str = "format: 1\nversions: [1.0.0]\nfixtures:\n  f:\n    - versions: [1.0.0]\n      rule: order\n      \
                          application: prod\n      report: https://example.com/1\n      when: always\n";

    fn after(before: &str, fixture: &str, version: &str, attempts: &[&[&str]]) -> String {
        let seen = |names: &&[&str]| Observation {
            fixture: fixture.into(),
            variant: None,
            argocd: version.parse().unwrap(),
            broken: names.iter().map(|name| (Rule::Order, Some((*name).to_owned()))).collect(),
        };
        let observations: Vec<_> = attempts.iter().map(seen).collect();
        let mut expectations = Expectations::parse("e.yaml", before).unwrap();
        expectations.learn(&observations, |_| Vec::new());
        let reread = Expectations::parse("e.yaml", &expectations.to_yaml()).unwrap();
        assert!(
            observations
                .iter()
                .all(|seen| reread.compare(fixture, None, &seen.argocd, &seen.broken).expected)
        );
        expectations.to_yaml()
    }

    #[test]
    fn what_was_expected_changes_nothing() {
        assert_eq!(after(BEFORE, "f", "1.0.0", &[&["prod"]]), BEFORE);
    }

    #[test]
    fn a_violation_that_is_gone_is_dropped() {
        assert_eq!(after(BEFORE, "f", "1.0.0", &[&[]]), "format: 1\nversions: [1.0.0]\nfixtures:\n");
    }

    #[test]
    fn a_race_is_marked_keeps_its_report_and_outlives_a_pass() {
        let racy = after(BEFORE, "f", "1.0.0", &[&["prod"], &[]]);
        assert_eq!(racy, BEFORE.replace("always", "sometimes"));
        assert_eq!(after(&racy, "f", "1.0.0", &[&[]]), racy);
    }

    #[test]
    fn an_application_that_varies_is_not_named() {
        assert_eq!(
            after(BEFORE, "f", "1.0.0", &[&["a"], &["b"]]),
            BEFORE.replace("      application: prod\n", "")
        );
    }

    #[test]
    fn a_variant_that_was_not_played_keeps_what_held_for_all() {
        let mut expectations = Expectations::parse("e.yaml", BEFORE).unwrap();
        let argocd = Version::new(1, 0, 0);
        let seen = Observation { fixture: "f".into(), variant: Some("a".into()), argocd, broken: Vec::new() };
        expectations.learn(&[seen], |_| vec!["a".into(), "b".into()]);
        assert_eq!(expectations.to_yaml(), BEFORE.replace("      rule", "      variant: b\n      rule"));
    }

    #[test]
    fn a_new_version_inherits_what_was_not_run_on_it() {
        assert_eq!(after(BEFORE, "other", "2.0.0-rc1", &[&[]]), BEFORE.replace("[1.0.0]", "[1.0.0, 2.0.0]"));
    }
}
