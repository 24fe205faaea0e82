//! The result of one attempt: its verdict, and how that compares with what is known.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rollcheck_core::check::{Judged, Violation};
use rollcheck_core::history::{Header, History, Rule, Verdict};
use rollcheck_scenario::register::{Fault, Standing};
use rollcheck_scenario::suite::{Broken, Expectations, Observation};
use semver::Version;
use serde::{Deserialize, Serialize};

use super::Sketch;
use crate::catalog;
use crate::controller::ARGOCD;

/// Follows the names of the `nudged` applications.
pub(super) const NUDGED: &str = "went on only after our refresh, and would have waited up to three minutes";

/// What was tried, and on what.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subject {
    pub fixture: String,
    pub variant: Option<String>,
    pub argocd: Version,
    pub backend: String,
    pub controller: String,
    pub attempt: u32,
}

impl Subject {
    pub fn of(header: &Header) -> Self {
        Self {
            fixture: header.fixture.clone(),
            variant: header.variant.clone(),
            argocd: header.argocd.clone(),
            backend: header.backend.clone(),
            controller: header.controller.clone(),
            attempt: header.attempt,
        }
    }

    /// The fixture and variant, without the attempt number.
    pub fn heading(&self) -> String {
        let variant = self.variant.as_ref().map(|variant| format!(" ({variant})")).unwrap_or_default();
        format!("{}{variant}", self.fixture)
    }

    pub fn title(&self) -> String {
        let attempt = if self.attempt > 1 { format!(" #{}", self.attempt) } else { String::new() };
        self.heading() + &attempt
    }

    /// Where its evidence goes, under the output directory and never outside it.
    pub fn directory(&self) -> PathBuf {
        let controller =
            if self.controller == ARGOCD { String::new() } else { format!("-{}", self.controller) };
        let target = format!("{}-{}{controller}", self.argocd, self.backend);
        let attempt = (self.attempt > 1).then(|| format!("attempt-{}", self.attempt));
        let last: PathBuf = self.variant.iter().chain(&attempt).map(|part| file_name(part)).collect();
        [file_name(&target).into(), self.fixture_path(), last].iter().flatten().collect()
    }

    pub fn fixture_path(&self) -> PathBuf {
        self.fixture.split('/').map(file_name).collect()
    }
}

/// Escapes unsafe characters rather than dropping them, so that different names stay different.
fn file_name(name: &str) -> String {
    let escape = |(index, letter): (usize, char)| match letter {
        _ if letter.is_alphanumeric() || "-_+".contains(letter) || (letter == '.' && index > 0) => {
            letter.to_string()
        }
        _ => format!("~{:x}", u32::from(letter)),
    };
    name.char_indices().map(escape).collect()
}

/// How one attempt at one variant of a fixture came out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    #[serde(flatten)]
    pub(crate) subject: Subject,
    pub verdict: Verdict,
    /// False if Argo CD did worse than this version is known to do.
    pub expected: bool,
    pub violations: Vec<Violation>,
    /// Why the verdict is neither `pass` nor `violation`, or why the run was cut short after a violation.
    pub reason: Option<String>,
    /// What the run left undone though no rule forbids it, in sentences. A note fails nothing.
    #[serde(default)]
    pub notes: Vec<String>,
    /// What a bundled fixture still waited for when Argo CD came to rest, if nothing that is known accounts for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unreached: Option<String>,
    /// Empty if it was not played.
    #[serde(default, skip_serializing_if = "Judged::is_empty")]
    pub(crate) judged: Judged,
    /// How it is worse than expected.
    pub(crate) differences: Vec<String>,
    /// Its faults that this version is known to have only from other fixtures.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) known_elsewhere: BTreeSet<String>,
    /// What this version always shows here and did not, each in a few words.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) gone: BTreeSet<String>,
    /// The public reports of its known violations, and of the faults that caused any.
    pub(crate) reports: Vec<String>,
    /// What upstream makes of each fault that caused a violation.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) standings: BTreeMap<String, Standing>,
    /// What users can do about its violations.
    pub(crate) workaround: Option<String>,
    /// The version whose expectations were used, if the tested version has none of its own.
    pub(crate) held_to: Option<Version>,
    /// The rules that this version is known to break in some runs only.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) races: BTreeSet<Rule>,
    /// The faults that it has in some runs only.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) racing_faults: BTreeSet<String>,
    /// The faults that an earlier version has here, that should be fixed in this one, and that did not show.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) fixed: BTreeSet<String>,
    /// How the cluster differed from what this version ships with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) remarks: Vec<String>,
    /// Whether a violation without a `fault` has an unknown cause. Older reports name no causes at all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) diagnosed: bool,
    #[serde(default)]
    pub(crate) kubernetes: Option<String>,
    #[serde(default)]
    pub(crate) crds: Option<String>,
    /// The timeline of a violation, or of a run that rested short, for the terminal.
    #[serde(skip)]
    pub(crate) sketch: Option<Box<Sketch>>,
    /// Applications that went on only after a nudge, where Argo CD would have waited for a timer of its own.
    pub(crate) nudged: Vec<String>,
    /// The run's id, which is in the name of all that it made.
    pub(crate) id: Option<String>,
    /// The id again, if its objects were left in place.
    #[serde(skip)]
    pub(crate) kept: Option<String>,
    /// What could not be cleared off an existing cluster, and why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) left_behind: Option<String>,
    pub(crate) seconds: f64,
    /// The history, from the output directory; the components' logs lie beside it.
    pub history: Option<PathBuf>,
}

impl Outcome {
    /// The fixture's name.
    pub fn fixture(&self) -> &str {
        &self.subject.fixture
    }

    /// The variant's name, if the fixture has variants.
    pub fn variant(&self) -> Option<&str> {
        self.subject.variant.as_deref()
    }

    pub(crate) fn unplayed(subject: Subject, verdict: Verdict, reason: String) -> Self {
        Self { reason: Some(reason), ..Self::bare(subject, verdict) }
    }

    pub(crate) fn judged(history: &History, path: &Path, expectations: &Expectations) -> Self {
        let (header, judgement) = (&history.header, rollcheck_core::judge(history));
        let millis = history.records.last().map_or(0, |(_, record)| record.t);
        let mut outcome = Self {
            workaround: header.workaround.clone().filter(|_| judgement.verdict == Verdict::Violation),
            kubernetes: Some(header.kubernetes.clone()),
            crds: Some(header.crds.clone()),
            remarks: header.remarks.clone(),
            violations: judgement.violations,
            reason: judgement.reason,
            notes: judgement.notes,
            judged: judgement.judged,
            nudged: judgement.nudged,
            id: Some(header.id.clone()),
            seconds: std::time::Duration::from_millis(millis / 100 * 100).as_secs_f64(),
            history: Some(path.to_owned()),
            ..Self::bare(Subject::of(header), judgement.verdict)
        };
        outcome.weigh(header, judgement.unreached, expectations);
        for violation in &mut outcome.violations {
            if let Some(fault) = violation.fault.as_deref().and_then(catalog::fault) {
                fault.qualify(violation);
                outcome.standings.insert(fault.id.clone(), fault.standing);
            }
        }
        outcome.sketch = (outcome.verdict == Verdict::Violation || outcome.rests_short())
            .then(|| Box::new(Sketch::of(history, &outcome.violations)));
        let faults = outcome.faults();
        let links = faults.iter().flat_map(|fault| fault.reports.first()).chain(&outcome.reports);
        outcome.reports = indexmap::IndexSet::<_>::from_iter(links.cloned()).into_iter().collect();
        let advice = Vec::from_iter(faults.iter().filter_map(|fault| fault.remedy()));
        // A fixture's own advice was written for the fault that its author had in mind, which may be another.
        outcome.workaround = (!advice.is_empty()).then(|| advice.join(" ")).or(outcome.workaround);
        outcome
    }

    /// The registered faults that caused its violations, each once.
    pub(crate) fn faults(&self) -> Vec<&'static Fault> {
        let ids = indexmap::IndexSet::<_>::from_iter(
            self.violations.iter().filter_map(|violation| violation.fault.as_deref()),
        );
        ids.into_iter().filter_map(catalog::fault).collect()
    }

    /// Whether playing it again would add nothing that is missing.
    pub(crate) fn is_final(&self) -> bool {
        self.is_decided() || self.verdict == Verdict::Skipped
    }

    /// Whether it is a `pass`, or a `violation` that was not cut short. Only these show that a fault is absent.
    pub(crate) fn is_decided(&self) -> bool {
        matches!(self.verdict, Verdict::Pass | Verdict::Violation) && self.reason.is_none()
    }

    /// Whether a part of the fixture went unjudged.
    pub(crate) fn is_open(&self) -> bool {
        !self.is_final() || self.unreached.is_some()
    }

    /// Whether Argo CD rested short of the fixture's point with no rule broken, and that is news.
    pub(crate) fn rests_short(&self) -> bool {
        self.verdict == Verdict::Inconclusive && self.unreached.is_some()
    }

    /// Keeps a violation that was seen, though `cause` failed after the run. Anything else becomes an error.
    pub(crate) fn spoilt_by(self, cause: String) -> Self {
        match self.verdict {
            Verdict::Violation => Self { reason: self.reason.or(Some(cause)), ..self },
            _ => Self::unplayed(self.subject, Verdict::Error, cause),
        }
    }

    /// What the rules judged, in a sentence.
    pub(crate) fn judged_in_words(&self) -> Option<String> {
        let (idle, busy): (Vec<_>, Vec<_>) = self.judged.iter().partition(|(_, cases)| **cases == 0);
        let counts = Vec::from_iter(busy.iter().map(|(rule, cases)| format!("{rule} {cases}"))).join(", ");
        let idle = Vec::from_iter(idle.iter().map(|(rule, _)| rule.to_string())).join(", ");
        match (counts.is_empty(), idle.is_empty()) {
            (true, true) => None,
            (true, false) => Some("nothing".to_owned()),
            (false, true) => Some(counts),
            (false, false) => Some(format!("{counts}; nothing for {idle}")),
        }
    }

    /// What this attempt shows about Argo CD. `None` if it was undecided, or played under another controller.
    pub(crate) fn observation(&self) -> Option<Observation> {
        let Subject { fixture, variant, argocd, controller, .. } = self.subject.clone();
        let broken = self.broken();
        (self.is_decided() && controller == ARGOCD).then_some(Observation {
            fixture,
            variant,
            argocd,
            broken,
        })
    }

    pub(super) fn broken(&self) -> Vec<Broken> {
        let broken = |violation: &Violation| Broken {
            fault: violation.fault.clone(),
            rule: violation.rule,
            application: violation.application.clone(),
        };
        self.violations.iter().map(broken).collect()
    }

    fn bare(subject: Subject, verdict: Verdict) -> Self {
        Self {
            subject,
            verdict,
            expected: true,
            violations: Vec::new(),
            reason: None,
            notes: Vec::new(),
            unreached: None,
            judged: Judged::new(),
            differences: Vec::new(),
            known_elsewhere: BTreeSet::new(),
            gone: BTreeSet::new(),
            reports: Vec::new(),
            standings: BTreeMap::new(),
            workaround: None,
            held_to: None,
            races: BTreeSet::new(),
            racing_faults: BTreeSet::new(),
            diagnosed: true,
            fixed: BTreeSet::new(),
            remarks: Vec::new(),
            kubernetes: None,
            crds: None,
            sketch: None,
            nudged: Vec::new(),
            id: None,
            kept: None,
            left_behind: None,
            seconds: 0.0,
            history: None,
        }
    }
}
