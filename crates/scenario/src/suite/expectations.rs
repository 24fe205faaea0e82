//! What each Argo CD version is known to get wrong, and how a result compares with that.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rollcheck_core::history::Rule;
use semver::Version;
use serde::Serialize;

use super::shape::{self, When};
use crate::yaml::{Document, Error, Node, Problem};

const FORMAT: i32 = 1;

/// The violations that runs have shown. Whatever is not listed is expected to pass.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expectations {
    /// The versions that were run.
    pub versions: BTreeSet<Version>,
    /// By fixture name.
    pub fixtures: BTreeMap<String, Vec<KnownViolation>>,
}

/// One rule that some versions break in one fixture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KnownViolation {
    /// The versions that break it.
    pub versions: BTreeSet<Version>,
    /// `None` stands for every variant.
    pub variant: Option<String>,
    /// The rule that breaks.
    pub rule: Rule,
    /// A short name; `None` matches any.
    pub application: Option<String>,
    /// A link to the public report.
    pub report: Option<String>,
    /// Whether every run shows it, or only some.
    pub when: When,
}

/// A `pass` or `violation` set against what is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    /// Whether there are no differences.
    pub expected: bool,
    /// The version whose expectations were used, if this one was never run.
    pub held_to: Option<Version>,
    /// A sentence for each new violation, and for each known one that is gone.
    pub differences: Vec<String>,
    /// The public reports of the known violations that showed.
    pub reports: Vec<String>,
    /// The rules that the version breaks in some runs only.
    pub races: BTreeSet<Rule>,
}

impl Expectations {
    /// Reads and validates `text`. Errors name `origin` as the file.
    pub fn parse(origin: &str, text: &str) -> Result<Self, Error> {
        Document::parse(origin, text)?.read(FORMAT, |root| {
            let [_, versions, listed] = root.fields(shape::Expectations::KEYS)?;
            let versions = read_versions(versions.required()?)?;
            let mut fixtures = BTreeMap::new();
            for (fixture, entries) in listed.read(Node::entries)?.into_iter().flatten() {
                let known = entries.items().iter().map(|entry| KnownViolation::read(entry, &versions));
                fixtures.insert(fixture.clone(), known.collect::<Result<_, _>>()?);
            }
            Ok(Self { versions, fixtures })
        })
    }

    /// `broken` holds each violation's rule and its application's short name; for a pass it is empty.
    pub fn compare(
        &self,
        fixture: &str,
        variant: Option<&str>,
        argocd: &Version,
        broken: &[(Rule, Option<String>)],
    ) -> Comparison {
        let release = Version::new(argocd.major, argocd.minor, argocd.patch);
        let version = self.held_to(&release);
        let known: Vec<_> = self.known(fixture, variant, argocd).collect();

        let mut differences = IndexSet::new();
        for violation in broken.iter().filter(|violation| !known.iter().any(|known| known.matches(violation)))
        {
            let what = describe(violation.0, violation.1.as_deref());
            differences.insert(format!("The violation of {what} is new: {version} is not known to have it."));
        }
        let races =
            known.iter().filter(|known| known.when == When::Sometimes).map(|known| known.rule).collect();
        let mut reports = IndexSet::new();
        for known in known {
            if broken.iter().any(|violation| known.matches(violation)) {
                reports.extend(known.report.clone());
            } else if known.when == When::Always {
                let what = describe(known.rule, known.application.as_deref());
                differences
                    .insert(format!("The violation of {what} that {version} is known to have is gone."));
            }
        }
        Comparison {
            expected: differences.is_empty(),
            held_to: (*version != release).then(|| version.clone()),
            differences: differences.into_iter().collect(),
            reports: reports.into_iter().collect(),
            races,
        }
    }

    /// What a version is known to break. One that was never run borrows from the nearest older one, or the oldest.
    pub fn known(
        &self,
        fixture: &str,
        variant: Option<&str>,
        argocd: &Version,
    ) -> impl Iterator<Item = &KnownViolation> {
        let version = self.held_to(&Version::new(argocd.major, argocd.minor, argocd.patch)).clone();
        self.fixtures.get(fixture).into_iter().flatten().filter(move |known| known.covers(variant, &version))
    }

    /// The release itself if it was run, else the nearest older one, else the oldest.
    pub(super) fn held_to<'a>(&'a self, release: &'a Version) -> &'a Version {
        self.versions.range(..=release).next_back().or(self.versions.first()).unwrap_or(release)
    }

    /// The file's text, in a fixed order so that a rewrite gives a small diff.
    pub fn to_yaml(&self) -> String {
        let mut lines = vec![format!("format: {FORMAT}"), format!("versions: {}", flow_list(&self.versions))];
        lines.push("fixtures:".to_owned());
        for (fixture, entries) in self.fixtures.iter().filter(|(_, entries)| !entries.is_empty()) {
            lines.push(format!("  {}:", scalar(fixture)));
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|known| (&known.variant, known.rule, &known.application, &known.versions));
            for known in entries {
                lines.push(format!("    - versions: {}", flow_list(&known.versions)));
                let fields = [
                    ("variant", known.variant.as_ref().map(scalar)),
                    ("rule", Some(scalar(known.rule))),
                    ("application", known.application.as_ref().map(scalar)),
                    ("report", known.report.as_ref().map(scalar)),
                    ("when", Some(scalar(known.when))),
                ];
                lines.extend(
                    fields.into_iter().filter_map(|(key, value)| Some(format!("      {key}: {}", value?))),
                );
            }
        }
        lines.join("\n") + "\n"
    }
}

impl KnownViolation {
    fn read(node: &Node, run: &BTreeSet<Version>) -> Result<Self, Problem> {
        let [versions, variant, rule, application, report, when] = node.fields(shape::Known::KEYS)?;
        let listed = versions.required()?;
        let versions = read_versions(listed)?;
        if let Some(version) = versions.difference(run).next() {
            return Err(listed.problem(format!("{version} was not run; add it to `versions` at the top")));
        }
        Ok(Self {
            versions,
            variant: variant.read(Node::text)?,
            rule: rule.required()?.word()?,
            application: application.read(Node::text)?,
            report: report.read(Node::link)?,
            when: when.read(Node::word)?.unwrap_or(When::Always),
        })
    }

    pub fn covers(&self, variant: Option<&str>, version: &Version) -> bool {
        self.versions.contains(version) && (self.variant.is_none() || self.variant.as_deref() == variant)
    }

    pub(super) fn matches(&self, (rule, application): &(Rule, Option<String>)) -> bool {
        self.rule == *rule && (self.application.is_none() || self.application == *application)
    }
}

fn read_versions(node: &Node) -> Result<BTreeSet<Version>, Problem> {
    if node.items().is_empty() {
        return Err(node.problem("`versions` is empty; list one, such as 3.4.3"));
    }
    node.items().iter().map(Node::version).collect()
}

fn describe(rule: Rule, application: Option<&str>) -> String {
    application.map_or_else(|| format!("`{rule}`"), |application| format!("`{rule}` at {application}"))
}

fn flow_list(versions: &BTreeSet<Version>) -> String {
    format!("[{}]", versions.iter().map(Version::to_string).collect::<Vec<_>>().join(", "))
}

/// A word on one line, quoted only if YAML needs that.
fn scalar(word: impl Serialize) -> String {
    let yaml = serde_yaml::to_string(&word).ok().filter(|yaml| yaml.lines().count() == 1);
    yaml.map_or_else(|| serde_json::json!(word).to_string(), |yaml| yaml.trim_end().to_owned())
}
