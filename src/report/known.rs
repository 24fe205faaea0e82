//! The page of known Argo CD behaviour, made from fixtures and expectations alone.

use std::collections::BTreeSet;

use rollcheck_scenario::fixture::Fixture;
use rollcheck_scenario::suite::{Expectations, When};
use semver::Version;

use super::markdown::{escape, row};

const INTRODUCTION: &str = "\
# Known Argo CD behaviour

`rollcheck known` makes this page from the fixtures and the expectations. A cell names the rules that the version
breaks; *sometimes* marks a race. *Documented* means that Argo CD's docs promise what the fixture asks for, and *intent*
that a report or a reason asks for it.";

pub fn page(fixtures: &[Fixture], expectations: &Expectations) -> String {
    let versions = expectations.versions.iter().map(Version::to_string);
    let heading: Vec<_> = ["Fixture".to_owned(), "Basis".to_owned()].into_iter().chain(versions).collect();
    let mut lines = vec![
        INTRODUCTION.to_owned(),
        String::new(),
        row(&heading),
        row(&vec!["---".to_owned(); heading.len()]),
    ];
    let mut faults = Vec::new();
    for fixture in fixtures {
        let known = expectations.fixtures.get(&fixture.name).map_or(&[][..], Vec::as_slice);
        for variant in fixture.variants() {
            let needs = fixture.needs(variant.as_deref());
            let cell = |version: &Version| {
                let entries = known.iter().filter(|known| known.covers(variant.as_deref(), version));
                let rules: BTreeSet<_> =
                    entries.map(|known| (known.rule, known.when == When::Sometimes)).collect();
                let rules: Vec<_> = rules
                    .iter()
                    .map(|(rule, races)| format!("**{rule}**{}", if *races { " sometimes" } else { "" }))
                    .collect();
                match &needs.argocd {
                    Some(oldest) if version < oldest => "too old".to_owned(),
                    _ if rules.is_empty() => "pass".to_owned(),
                    _ => rules.join(", "),
                }
            };
            let title =
                fixture.name.clone() + &variant.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            let cells = [escape(&title), fixture.basis.to_string()]
                .into_iter()
                .chain(expectations.versions.iter().map(cell));
            lines.push(row(&cells.collect::<Vec<_>>()));
        }
        if !known.is_empty() {
            let reports: BTreeSet<_> =
                known.iter().filter_map(|known| Some(format!("<{}>", known.report.as_ref()?))).collect();
            let reports =
                if reports.is_empty() { "none found".to_owned() } else { Vec::from_iter(reports).join(", ") };
            faults.push(format!(
                "\n### {}\n\n{}\n\n- Public report: {reports}",
                escape(&fixture.name),
                fixture.about
            ));
            faults.extend(fixture.workaround.iter().map(|advice| format!("- Workaround: {advice}")));
        }
    }
    lines.push("\n## The faults\n\nEach text says what is right.".to_owned());
    [lines, faults].concat().join("\n")
}

#[cfg(test)]
mod tests {
    use crate::catalog;

    #[test]
    fn the_page_in_the_docs_is_current() {
        let page = super::page(&catalog::catalogue().unwrap(), &catalog::expectations(None).unwrap());
        let is_current = include_str!("../../docs/known-behaviour.md").trim_end() == page;
        assert!(is_current, "run `cargo run -- known >docs/known-behaviour.md`");
    }
}
