//! What a search has found so far, for people and as `exploration.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use semver::Version;
use serde::Serialize;

use super::cause::Cause;
use super::state::State;
use crate::history::{Rule, Verdict};
use crate::report::{Outcome, Status, wrapped};

const FORMAT: u32 = 1;

#[derive(Debug, Serialize)]
pub struct Tally {
    format: u32,
    seed: u64,
    pub argocd: Version,
    controller: String,
    pub interrupted: bool,
    /// Of the scenarios that the seed gave, leaving out the runs that shrink and confirm.
    pub verdicts: BTreeMap<Verdict, usize>,
    pub findings: Vec<Finding>,
    /// How many scenarios reached each state of the reference; 0 for one that was only aimed at.
    pub states: BTreeMap<State, usize>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub rule: Rule,
    pub cause: String,
    pub known_as: Option<&'static str>,
    pub reports: Vec<String>,
    /// The scenarios that showed it, by number.
    pub scenarios: BTreeSet<usize>,
    #[serde(flatten)]
    pub example: Example,
    #[serde(skip)]
    pub is_shrinking: bool,
    #[serde(skip)]
    pub tries: usize,
}

/// The best fixture so far for one cause.
#[derive(Debug, Clone, Serialize)]
pub struct Example {
    pub fixture: PathBuf,
    pub applications: usize,
    pub steps: usize,
    /// Whether every further cut was tried.
    pub minimal: bool,
    /// How many of `attempts` showed the cause again.
    pub confirmed: usize,
    pub attempts: usize,
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

impl Finding {
    /// A fixture that never shows the cause again is no better than the scenario that did.
    pub fn adopt(&mut self, example: Example) {
        self.is_shrinking = false;
        if example.confirmed > self.example.confirmed {
            self.example = example;
        } else if example.attempts == 0 && self.example.attempts == 0 {
            self.example = Example { outcomes: std::mem::take(&mut self.example.outcomes), ..example };
        } else if self.example.confirmed == 0 {
            self.example.attempts += example.attempts;
        }
    }
}

impl Tally {
    pub fn new(seed: u64, argocd: Version, controller: String) -> Self {
        let (verdicts, findings, states) = Default::default();
        Self { format: FORMAT, seed, argocd, controller, interrupted: false, verdicts, findings, states }
    }

    /// Returns the cause's finding, with its index.
    pub fn note(&mut self, scenario: usize, cause: &Cause, example: Example) -> (usize, &mut Finding) {
        let is_same = |own: &Finding| (own.rule, &own.cause) == (cause.rule, &cause.summary);
        let index = self.findings.iter().position(is_same).unwrap_or_else(|| {
            let Cause { rule, summary: cause, known_as, reports, .. } = cause.clone();
            let (scenarios, is_shrinking, tries) = Default::default();
            self.findings.push(Finding {
                rule,
                cause,
                known_as,
                reports,
                scenarios,
                example,
                is_shrinking,
                tries,
            });
            self.findings.len() - 1
        });
        self.findings[index].scenarios.insert(scenario);
        (index, &mut self.findings[index])
    }

    pub fn status(&self) -> Status {
        let has = |verdict| self.verdicts.contains_key(&verdict);
        if self.findings.iter().any(|finding| finding.known_as.is_none()) {
            Status::Differs
        } else if self.interrupted || has(Verdict::Inconclusive) || has(Verdict::Error) {
            Status::Undecided
        } else {
            Status::AsExpected
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Example { fixture, applications, steps, minimal, confirmed, attempts, .. } = &self.example;
        let label = if self.known_as.is_some() { "known  " } else { "NEW    " };
        writeln!(f, "{}", wrapped(&format!("{}: {}", self.rule, self.cause), label, 7))?;
        if let Some(known) = self.known_as {
            writeln!(
                f,
                "       as in {}",
                [known.to_owned()].iter().chain(&self.reports).cloned().collect::<Vec<_>>().join(", ")
            )?;
        }
        let replays =
            if *attempts == 0 { "not replayed".to_owned() } else { format!("{confirmed} of {attempts}") };
        let rest = if *minimal { "" } else { ", not fully shrunk" };
        writeln!(
            f,
            "       scenarios: {}; applications: {applications}; steps: {steps}{rest}; {replays}",
            self.scenarios.len()
        )?;
        write!(f, "       {}", fixture.display())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (known, new): (Vec<_>, Vec<_>) = self.findings.iter().partition(|own| own.known_as.is_some());
        known.iter().chain(&new).try_for_each(|finding| writeln!(f, "{finding}\n"))?;
        let verdicts: Vec<_> =
            self.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        let missed = self.states.values().filter(|count| **count == 0).count();
        let lines = [
            format!(
                "Seed {} on {} ({}){}: {}.",
                self.seed,
                self.argocd,
                self.controller,
                if self.interrupted { ", interrupted" } else { "" },
                if verdicts.is_empty() { "nothing was played".to_owned() } else { verdicts.join(", ") },
            ),
            format!("Reference states: {} reached, and {missed} more aimed at.", self.states.len() - missed),
            format!("Causes: {} new, {} known.", new.len(), known.len()),
        ];
        f.write_str(&lines.map(|line| wrapped(&line, "", 0)).join("\n"))
    }
}
