//! The register of faults, as a page for the docs, as text for a terminal, and as JSON.

use std::collections::BTreeSet;

use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::register::{Fault, Played, Register, Severity};
use semver::Version;
use serde_json::{Value, json};

use super::markdown::{escape, row};
use super::wrapped;

const INTRODUCTION: &str = "\
# Known Argo CD behaviour

`rollcheck known` makes this page from [the register](register.md). A cell says in how many attempts the fault showed, over all
the fixtures that show it, and is empty where none of them can be played. *Upstream's history* is read, and not measured. Each
[standing](register.md#standing) is model-labelled, from the evidence that is given with it.";
const DELIBERATE: &str = "## By design: upstream means it, though it breaks a rule";
const FIXTURES: &str = "\
## By fixture

A cell names the faults that the version has in that fixture. *Documented* means that Argo CD's docs promise what the fixture asks
for, and *intent* that a report or a reason asks for it.";
const SEVERITIES: [(Severity, &str); 2] = [
    (Severity::Unsafe, "Unsafe: something is deployed or deleted that should not be"),
    (Severity::Stuck, "Stuck: something is held up, repeated or misreported"),
];

pub fn page(register: &Register, fixtures: &[Fixture]) -> String {
    let versions = register.versions();
    let mut parts = vec![INTRODUCTION.to_owned()];
    for (severity, heading) in SEVERITIES {
        let faults =
            register.faults.iter().filter(|fault| fault.severity == severity && !fault.is_deliberate());
        let rows = faults.map(|fault| {
            fault_row(
                fault,
                &versions,
                [fault.standing.to_string(), fault.read.course(None).unwrap_or_default()],
            )
        });
        parts.extend([
            format!("## {heading}"),
            table("Fault", &versions, &["Standing", "Upstream's history"], rows),
        ]);
    }
    let rows = register.faults.iter().filter(|fault| fault.is_deliberate()).map(|fault| {
        fault_row(
            fault,
            &versions,
            [fault.severity.to_string(), fault.remedy().unwrap_or_default().to_owned()],
        )
    });
    parts.extend([DELIBERATE.to_owned(), table("Behaviour", &versions, &["Severity", "What to do"], rows)]);
    parts.push("## Each fault".to_owned());
    for fault in &register.faults {
        let facts = facts(fault, |link| format!("<{link}>"))
            .into_iter()
            .map(|(label, text)| format!("- {label}: {text}"));
        parts.push(format!("### {}\n\n{}\n\n{}", fault.id, fault.about, Vec::from_iter(facts).join("\n")));
    }
    let played = fixtures
        .iter()
        .flat_map(|fixture| fixture.variants().into_iter().map(move |variant| (fixture, variant)));
    let rows = played.map(|(fixture, variant)| fixture_row(fixture, variant, register, &versions));
    parts.extend([FIXTURES.to_owned(), table("Fixture", &versions, &["Basis"], rows)]);
    parts.join("\n\n")
}

fn table(
    first: &str,
    versions: &BTreeSet<Version>,
    last: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let heading = Vec::from_iter(
        [first.to_owned()]
            .into_iter()
            .chain(versions.iter().map(Version::to_string))
            .chain(last.iter().map(ToString::to_string)),
    );
    let rule = vec!["---".to_owned(); heading.len()];
    Vec::from_iter([heading, rule].into_iter().chain(rows).map(|cells| row(&cells))).join("\n")
}

fn fault_row(fault: &Fault, versions: &BTreeSet<Version>, last: [String; 2]) -> Vec<String> {
    let rates = fault.rates();
    let cell = |version| match rates.get(version) {
        None => String::new(),
        Some(rate) if rate.shown == 0 && fault.is_in(version) => rate.to_string(),
        Some(rate) if rate.shown == 0 => "no".to_owned(),
        Some(rate) => format!("**{rate}**"),
    };
    let title = format!("[{}](#{})", fault.title, fault.id);
    [title].into_iter().chain(versions.iter().map(cell)).chain(last).collect()
}

fn fixture_row(
    fixture: &Fixture,
    variant: Option<String>,
    register: &Register,
    versions: &BTreeSet<Version>,
) -> Vec<String> {
    let oldest = fixture.needs(variant.as_deref()).argocd;
    let played = Played { fixture: fixture.name.clone(), variant };
    let cell = |version: &Version| {
        let shown = register.faults.iter().filter_map(|fault| {
            let rate = fault.measured.get(&played)?.get(version).filter(|rate| rate.shown > 0)?;
            Some(if rate.is_mixed() { format!("{} ({rate})", fault.id) } else { fault.id.clone() })
        });
        match listed(shown) {
            _ if oldest.as_ref().is_some_and(|oldest| version < oldest) => "too old".to_owned(),
            none if none.is_empty() => "pass".to_owned(),
            some => some,
        }
    };
    [escape(&played.to_string())]
        .into_iter()
        .chain(versions.iter().map(cell))
        .chain([fixture.basis.to_string()])
        .collect()
}

fn facts(fault: &Fault, link: fn(&String) -> String) -> Vec<(&'static str, String)> {
    let reports = if fault.reports.is_empty() {
        "none found".to_owned()
    } else {
        listed(fault.reports.iter().map(link))
    };
    let workaround = fault
        .workaround
        .as_ref()
        .map(|workaround| format!("{} `{}` shows that it works.", workaround.text, workaround.shown_by));
    let introduced = fault.read.introduced.iter().map(|release| format!("introduced in {release}"));
    let fixed = fault.read.course(None);
    let standing = [fault.standing_in_words(), listed(fault.evidence.links.iter().map(link))].join(" ");
    let remedy = workaround.or_else(|| fault.instead.clone()).unwrap_or_else(|| "none is known".to_owned());
    let history = Vec::from_iter(introduced.chain(fixed).chain(fault.read.sources.iter().map(link)));
    let facts = [
        ("Exposed", fault.exposure.text.clone()),
        ("Reports", reports),
        ("Standing", standing.trim_end().to_owned()),
        (if fault.is_deliberate() { "What to do" } else { "Workaround" }, remedy),
        ("Read, not measured", history.join("; ")),
        ("Shown by", listed(fault.measured.keys().map(|played| format!("`{played}`")))),
    ];
    facts.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}

fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

pub fn explanation(fault: &Fault) -> String {
    let measured =
        ("Measured", listed(fault.rates().iter().map(|(version, rate)| format!("{rate} on {version}"))));
    let facts = facts(fault, String::clone).into_iter().chain([measured]);
    let facts =
        Vec::from_iter(facts.map(|(label, text)| wrapped(&text, &format!("{label}: "), 2))).join("\n");
    let heading = format!("{} ({}): {}", fault.id, fault.severity, fault.title);
    format!("{}\n\n{}\n\n{facts}", wrapped(&heading, "", 2), wrapped(&fault.about, "", 0))
}

/// The faults of one version, each with the release that ends it.
pub fn listing(faults: &[&Fault], version: &Version, register: &Register) -> String {
    let line = |fault: &&Fault| {
        let cured = fault
            .rates()
            .into_iter()
            .find(|(measured, rate)| *measured > version && rate.shown == 0 && !fault.is_in(measured))
            .map(|(measured, _)| measured);
        let end = match (fault.read.course(Some(version)), cured) {
            _ if fault.is_deliberate() => fault.advice(),
            (Some(course), _) => format!("By upstream's history, it is {course}."),
            (None, Some(cured)) => format!("It did not show on {cured}."),
            (None, None) => "No fix is known.".to_owned(),
        };
        let text = wrapped(&format!("{}. {end}", fault.title), "        ", 8);
        format!("{:<8}{} ({})\n{text}\n", fault.severity.to_string(), fault.id, fault.standing)
    };
    let basis = match register.versions().contains(&rollcheck_scenario::suite::release_of(version)) {
        true => "was measured",
        false => "was not measured, so this goes by upstream's history and the nearest versions that were",
    };
    let (deliberate, bugs): (Vec<&Fault>, Vec<_>) = faults.iter().partition(|fault| fault.is_deliberate());
    let count = bugs.iter().filter(|fault| fault.severity == Severity::Unsafe).count();
    let totals = format!(
        "{} faults, {count} of them unsafe, and {} more by design. Argo CD {version} {basis}. `rollcheck known ID` explains one.",
        bugs.len(),
        deliberate.len()
    );
    Vec::from_iter(bugs.iter().chain(&deliberate).map(line)).concat() + "\n" + &wrapped(&totals, "", 0)
}

pub fn json(faults: &[&Fault]) -> Value {
    let each = faults.iter().map(|fault| {
        let rates = fault.rates();
        json!({
            "id": fault.id,
            "title": fault.title,
            "severity": fault.severity,
            "reports": fault.reports,
            "standing": fault.standing,
            "evidence": fault.evidence,
            "workaround": fault.remedy(),
            "fixtures": fault.fixtures(),
            "versions": Vec::from_iter(rates.iter().filter(|(_, rate)| rate.shown > 0).map(|(version, _)| version)),
            "about": fault.about,
            "exposure": fault.exposure.text,
            "measured": rates,
            "read": fault.read,
        })
    });
    json!({"format": 1, "faults": Vec::from_iter(each)})
}

#[cfg(test)]
mod tests {
    use crate::catalog;

    #[test]
    fn the_page_in_the_docs_is_current() {
        let page = super::page(catalog::register().unwrap(), &catalog::catalogue().unwrap());
        let is_current = include_str!("../../docs/known-behaviour.md").trim_end() == page;
        assert!(is_current, "run `cargo run -- known >docs/known-behaviour.md`");
    }
}
