//! Results as a table of fixtures by versions.

use std::collections::{BTreeMap, BTreeSet};

use rollcheck_core::history::Verdict;

use super::{Outcome, Report, Subject};
use crate::controller::ARGOCD;

pub struct Matrix<'a> {
    pub columns: Vec<String>,
    /// Each fixture's title, and its attempts in each column.
    pub rows: Vec<(String, Vec<Vec<&'a Outcome>>)>,
}

impl<'a> Matrix<'a> {
    pub fn column(&self, index: usize) -> impl Iterator<Item = &'a Outcome> {
        self.rows.iter().filter_map(move |(_, cells)| cells.get(index)).flatten().copied()
    }
}

/// What these attempts ran on.
pub fn tested(attempts: &[&Outcome]) -> [(&'static str, String); 5] {
    let all = |read: fn(&Outcome) -> Option<String>| {
        let values: BTreeSet<String> = attempts.iter().filter_map(|attempt| read(attempt)).collect();
        Vec::from_iter(values).join(", ")
    };
    [
        ("Argo CD", all(|outcome| Some(outcome.subject.argocd.to_string()))),
        ("Kubernetes", all(|outcome| outcome.kubernetes.clone())),
        ("Backend", all(|outcome| Some(outcome.subject.backend.clone()))),
        ("CRDs", all(|outcome| outcome.crds.clone())),
        ("Controller", all(|outcome| Some(outcome.subject.controller.clone()))),
    ]
}

impl Report {
    /// Each column that has attempts at a fixture, and how they came out.
    pub(crate) fn row_of(&self, heading: &str) -> Vec<(String, String)> {
        let Matrix { columns, rows } = self.matrix();
        let cells = rows.into_iter().filter(|(title, _)| title == heading).flat_map(|(_, cells)| cells);
        let played = columns.into_iter().zip(cells).filter(|(_, attempts)| !attempts.is_empty());
        played.map(|(column, attempts)| (column, shares(&attempts, Outcome::finding))).collect()
    }

    /// Every attempt at the same fixture and variant on the same version.
    pub(super) fn attempts_like(&self, result: &Outcome) -> Vec<&Outcome> {
        self.results
            .iter()
            .filter(|outcome| {
                Subject { attempt: result.subject.attempt, ..outcome.subject.clone() } == result.subject
            })
            .collect()
    }

    pub(super) fn matrix(&self) -> Matrix<'_> {
        let column =
            |subject: &Subject| (subject.controller.clone(), subject.backend.clone(), subject.argocd.clone());
        let columns: BTreeSet<_> = self.results.iter().map(|result| column(&result.subject)).collect();
        let mut rows: BTreeMap<String, Vec<Vec<&Outcome>>> = BTreeMap::new();
        for result in &self.results {
            let row = rows.entry(result.subject.heading()).or_insert_with(|| vec![Vec::new(); columns.len()]);
            row[columns.range(..column(&result.subject)).count()].push(result);
        }
        let heading = |(controller, backend, version): (String, String, _)| match &*controller {
            ARGOCD => format!("{version} {backend}"),
            _ => format!("{version} {backend}, {controller}"),
        };
        Matrix { columns: columns.into_iter().map(heading).collect(), rows: rows.into_iter().collect() }
    }
}

pub fn cell(attempts: &[&Outcome]) -> String {
    shares(attempts, Outcome::brief)
}

/// Summarises the attempts. If there are several, each distinct outcome is given as "k of n".
pub fn shares(attempts: &[&Outcome], brief: fn(&Outcome) -> String) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for attempt in attempts {
        *counts.entry(brief(attempt)).or_default() += 1;
    }
    let share = |(brief, count)| match attempts.len() {
        1 => brief,
        all => format!("{brief}, {count} of {all}"),
    };
    if counts.is_empty() {
        "not run".to_owned()
    } else {
        counts.into_iter().map(share).collect::<Vec<_>>().join("; ")
    }
}

impl Outcome {
    /// The rules that broke, each once.
    pub(super) fn rules(&self) -> String {
        let rules: BTreeSet<String> =
            self.violations.iter().map(|violation| violation.rule.to_string()).collect();
        rules.into_iter().collect::<Vec<_>>().join(", ")
    }

    /// The verdict in a few words, whether or not it was expected.
    pub(super) fn finding(&self) -> String {
        if self.verdict == Verdict::Violation {
            format!("breaks {}", self.rules())
        } else if self.rests_short() {
            "rests short".to_owned()
        } else {
            self.verdict.to_string()
        }
    }

    /// Why a part of the fixture went unjudged.
    pub(crate) fn why(&self) -> Option<String> {
        let unreached = |state| format!("the scenario never reached its point: {state}");
        self.reason.clone().or_else(|| self.unreached.as_ref().map(unreached))
    }

    /// Why it did not simply pass, in a sentence or two.
    pub(super) fn gist(&self) -> String {
        let first = self.violations.iter().take(1).map(|violation| &violation.message);
        let why = self.why();
        let words: Vec<&str> = why.iter().chain(&self.differences).chain(first).map(String::as_str).collect();
        let faults = self.faults().into_iter().map(|fault| format!(" [{}]", fault.id));
        words.join(" ") + &String::from_iter(faults)
    }

    fn brief(&self) -> String {
        match (self.verdict, self.expected) {
            (Verdict::Violation, true) if self.is_open() => format!("{} (known), cut short", self.rules()),
            (Verdict::Violation, true) => format!("{} (known)", self.rules()),
            (Verdict::Violation, false) => format!("{} (UNEXPECTED)", self.rules()),
            (_, false) => format!("{} (UNEXPECTED)", self.finding()),
            (verdict, true) => verdict.to_string(),
        }
    }
}
