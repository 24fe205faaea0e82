//! What a search has found so far, for people and as `exploration.json`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::path::{Path, PathBuf};

use rollcheck_core::history::{Rule, Verdict};
use rollcheck_scenario::generate::GeneratedScenario;
use rollcheck_scenario::generate::state::State;
use semver::Version;
use serde::Serialize;

use super::cause::Cause;
use crate::report::{Outcome, Status, left_behind, wrapped};

const FORMAT: u32 = 1;
/// At most this many occurrences of a cause are shrunk, in search of a fixture that shows it in most runs.
const TRIES: usize = 3;

#[derive(Debug, Serialize)]
pub struct Tally {
    format: u32,
    seed: u64,
    argocd: Version,
    controller: String,
    pub interrupted: bool,
    /// Counts the seed's scenarios only, not the runs that shrink and confirm.
    verdicts: BTreeMap<Verdict, usize>,
    pub findings: Vec<Finding>,
    /// How many scenarios reached each state of the reference; 0 for a state that was aimed at but never reached.
    states: BTreeMap<State, usize>,
    /// The runs that were not decided, or left something on an existing cluster.
    #[serde(skip)]
    pub troubles: Vec<Outcome>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub rule: Rule,
    pub cause: String,
    pub fault: Option<String>,
    pub known_as: Option<&'static str>,
    pub reports: Vec<String>,
    /// The scenarios that showed it, by number.
    pub scenarios: BTreeSet<usize>,
    #[serde(flatten)]
    pub example: Example,
    #[serde(skip)]
    work: Shrinking,
}

#[derive(Debug, Default)]
struct Shrinking {
    waiting: VecDeque<Occurrence>,
    is_shrinking: bool,
    /// Whether the example is no longer the run that first showed the cause.
    is_shrunk: bool,
}

/// The best fixture so far for one cause.
#[derive(Debug, Clone, Serialize)]
pub struct Example {
    pub fixture: PathBuf,
    pub applications: usize,
    pub steps: usize,
    /// Whether shrinking ran to its end, so that no smaller scenario is left to try.
    pub minimal: bool,
    /// How many of `attempts` showed the cause again.
    pub confirmed: usize,
    pub attempts: usize,
    #[serde(skip)]
    pub generated: GeneratedScenario,
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

/// One run that showed a cause.
#[derive(Debug, Clone)]
pub struct Occurrence {
    /// The number of the scenario that was played, or that was being shrunk.
    pub scenario: usize,
    pub cause: Cause,
    pub example: Example,
}

impl Example {
    pub fn new(generated: &GeneratedScenario, fixture: &Path, outcomes: Vec<Outcome>) -> Self {
        let (applications, steps) = (generated.apps.len(), generated.steps().len());
        let (generated, fixture) = (generated.clone(), fixture.to_owned());
        Self { fixture, applications, steps, minimal: false, confirmed: 0, attempts: 0, generated, outcomes }
    }
}

impl Tally {
    /// It counts as interrupted until it has ended, since a search that is killed cannot say so.
    pub fn new(seed: u64, argocd: Version, controller: String) -> Self {
        let (verdicts, findings, states, troubles) = Default::default();
        Self {
            format: FORMAT,
            seed,
            argocd,
            controller,
            interrupted: true,
            verdicts,
            findings,
            states,
            troubles,
        }
    }

    pub fn count(&mut self, outcome: &Outcome, aims: impl Iterator<Item = State>, reached: BTreeSet<State>) {
        self.argocd = outcome.subject.argocd.clone();
        *self.verdicts.entry(outcome.verdict).or_default() += 1;
        for aim in aims {
            self.states.entry(aim).or_default();
        }
        reached.into_iter().for_each(|state| *self.states.entry(state).or_default() += 1);
    }

    /// Returns whether it is the first of its cause.
    pub fn note(&mut self, seen: Occurrence) -> bool {
        let is_same =
            |finding: &Finding| (finding.rule, &finding.cause) == (seen.cause.rule, &seen.cause.summary);
        let count = self.findings.len();
        let index = self.findings.iter().position(is_same).unwrap_or_else(|| {
            let Cause { rule, summary: cause, fault, known_as, reports, .. } = seen.cause.clone();
            let (scenarios, work) = Default::default();
            let example = seen.example.clone();
            self.findings.push(Finding { rule, cause, fault, known_as, reports, scenarios, example, work });
            count
        });
        let finding = &mut self.findings[index];
        if finding.scenarios.insert(seen.scenario) && finding.scenarios.len() <= TRIES {
            finding.work.waiting.push_back(seen);
        }
        index == count
    }

    /// The next occurrence of a cause that no fixture yet shows in most runs, with the index of its finding.
    pub fn next_to_shrink(&mut self) -> Option<(usize, Occurrence)> {
        self.findings.iter_mut().enumerate().find_map(|(index, Finding { example, work, .. })| {
            let is_due = !work.is_shrinking && example.confirmed * 2 <= example.attempts;
            let seen = work.waiting.pop_front_if(|_| is_due)?;
            work.is_shrinking = true;
            Some((index, seen))
        })
    }

    /// Keeps the better example. Returns the shrunk fixture that no finding needs any more.
    pub fn adopt(&mut self, index: usize, mut shrunk: Example) -> Option<PathBuf> {
        let Finding { example: best, work, .. } = &mut self.findings[index];
        work.is_shrinking = false;
        if shrunk.attempts == 0 && best.attempts == 0 {
            shrunk.outcomes = std::mem::take(&mut best.outcomes);
        } else if shrunk.confirmed <= best.confirmed {
            // A fixture that never shows the cause again is no better than the scenario that did.
            best.attempts +=
                if shrunk.generated == best.generated && best.confirmed == 0 { shrunk.attempts } else { 0 };
            return Some(shrunk.fixture).filter(|file| !self.is_needed(file));
        }
        let old = std::mem::replace(best, shrunk).fixture;
        Some(old)
            .filter(|_| std::mem::replace(&mut work.is_shrunk, true))
            .filter(|file| !self.is_needed(file))
    }

    fn is_needed(&self, file: &Path) -> bool {
        self.findings.iter().any(|finding| finding.example.fixture == file)
    }

    pub fn status(&self) -> Status {
        if self.findings.iter().any(|finding| finding.known_as.is_none()) {
            Status::Differs
        } else if self.interrupted || !self.troubles.is_empty() {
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
        if let Some(fault) = &self.fault {
            writeln!(f, "       the fault {fault}")?;
        }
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
        let (known, new): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| finding.known_as.is_some());
        known.iter().chain(&new).try_for_each(|finding| writeln!(f, "{finding}\n"))?;
        self.troubles.iter().filter_map(left_behind).try_for_each(|line| writeln!(f, "{line}"))?;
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
