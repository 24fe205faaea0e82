//! Reads and writes a file of expectations.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::faults::FaultId;
use rollcheck_core::spelling::did_you_mean;
use semver::Version;

use super::shape;
use super::{Expectations, KnownViolation};
use crate::register::{Rate, When, flow_list, flow_rates, scalar};
use crate::yaml::{Document, Error, Node, Problem};

const FORMAT: i32 = 1;

impl Expectations {
    /// Reads and validates `text`. Errors name `origin` as the file.
    pub fn parse(origin: &str, text: &str) -> Result<Self, Error> {
        Document::parse(origin, text)?.read(FORMAT, |root| {
            let [_, versions, listed] = root.fields(shape::Expectations::KEYS)?;
            let versions = read_versions(versions.required()?)?;
            let mut fixtures = BTreeMap::new();
            for (fixture, entries) in listed.read(Node::entries)?.into_iter().flatten() {
                let known = entries.items().iter().map(|entry| read_known(entry, &versions));
                fixtures.insert(fixture.clone(), known.collect::<Result<_, _>>()?);
            }
            Ok(Self { versions, fixtures, register: None, fixed: BTreeSet::new() })
        })
    }

    /// The file's text, in a fixed order so that a rewrite gives a small diff.
    pub fn to_yaml(&self) -> String {
        let mut lines = vec![format!("format: {FORMAT}"), format!("versions: {}", flow_list(&self.versions))];
        lines.push("fixtures:".to_owned());
        for (fixture, entries) in self.fixtures.iter().filter(|(_, entries)| !entries.is_empty()) {
            lines.push(format!("  {}:", scalar(fixture)));
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|known| {
                (&known.variant, known.rule, &known.fault, &known.application, &known.versions)
            });
            for known in entries {
                lines.push(format!("    - versions: {}", flow_list(&known.versions)));
                let fields = [
                    ("variant", known.variant.as_ref().map(scalar)),
                    ("rule", known.rule.map(scalar)),
                    ("application", known.application.as_ref().map(scalar)),
                    ("fault", known.fault.as_ref().map(scalar)),
                    ("report", known.report.as_ref().map(scalar)),
                    ("when", Some(scalar(known.when))),
                    ("seen", (!known.seen.is_empty()).then(|| flow_rates(&known.seen))),
                ];
                lines.extend(
                    fields.into_iter().filter_map(|(key, value)| Some(format!("      {key}: {}", value?))),
                );
            }
        }
        lines.join("\n") + "\n"
    }
}

fn read_known(node: &Node, run: &BTreeSet<Version>) -> Result<KnownViolation, Problem> {
    let [versions, variant, rule, application, fault, report, when, seen] =
        node.fields(shape::Known::KEYS)?;
    let listed = versions.required()?;
    let versions = read_versions(listed)?;
    if let Some(version) = versions.difference(run).next() {
        return Err(listed.problem(format!("{version} was not run; add it to `versions` at the top")));
    }
    if fault.optional().is_none() {
        rule.required()?;
    }
    Ok(KnownViolation {
        versions,
        variant: variant.read(Node::text)?,
        fault: fault.read(read_fault)?,
        rule: rule.read(Node::word)?,
        application: application.read(Node::text)?,
        report: report.read(Node::link)?,
        when: when.read(Node::word)?.unwrap_or(When::Always),
        seen: seen.read(Rate::read_each)?.unwrap_or_default(),
    })
}

fn read_fault(node: &Node) -> Result<String, Problem> {
    let id = node.text()?;
    let known = Vec::from_iter(FaultId::ALL.iter().map(FaultId::to_string));
    if known.contains(&id) {
        return Ok(id);
    }
    let advice = did_you_mean(&id, known).unwrap_or_else(|| "`rollcheck known` lists them".to_owned());
    Err(node.problem(format!("unknown fault `{id}`; {advice}")))
}

fn read_versions(node: &Node) -> Result<BTreeSet<Version>, Problem> {
    if node.items().is_empty() {
        return Err(node.problem("`versions` is empty; list one, such as 3.4.3"));
    }
    node.items().iter().map(Node::version).collect()
}
