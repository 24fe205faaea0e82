//! Says why a rule broke, from the history alone, so that occurrences of one fault are grouped.

use rollcheck_core::check::Violation;
use rollcheck_core::diagnose;
use rollcheck_core::diagnose::faults::Fault;
use rollcheck_core::history::{History, Rule};
use rollcheck_scenario::suite::Expectations;
use semver::Version;

#[derive(Debug, Clone)]
pub struct Cause {
    pub rule: Rule,
    pub summary: String,
    /// The bundled fixture in which this version is known to show it.
    pub known_as: Option<&'static str>,
    pub reports: Vec<String>,
    /// The applications that had a part in this occurrence.
    pub applications: Vec<String>,
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        (self.rule, &self.summary) == (other.rule, &other.summary)
    }
}

/// `known` is `None` under any controller but Argo CD's, since known faults excuse only Argo CD.
pub fn of(violation: &Violation, history: &History, known: Option<(&Expectations, &Version)>) -> Cause {
    let cause = |summary: &str| Cause {
        rule: violation.rule,
        summary: summary.to_owned(),
        known_as: None,
        reports: Vec::new(),
        applications: Vec::from_iter(violation.application.clone()),
    };
    let as_known = |Fault(summary, fixture, variant): &Fault| {
        let (expectations, version) = known?;
        let entries: Vec<_> = expectations.known(fixture, *variant, version).collect();
        let reports = entries.iter().filter_map(|entry| entry.report.clone()).take(1).collect();
        (!entries.is_empty()).then(|| Cause { known_as: Some(fixture), reports, ..cause(summary) })
    };
    let causes = diagnose::of(violation, history).unwrap_or_default().into_iter().map(|diagnosis| {
        let unknown = || cause(diagnosis.faults.first().map_or(&diagnosis.description, |fault| fault.0));
        let mut cause = diagnosis.faults.iter().find_map(as_known).unwrap_or_else(unknown);
        cause.applications.push(diagnosis.application);
        cause
    });
    // Prefer an unknown cause: one application that no known fault explains makes the violation new.
    causes
        .min_by_key(|cause| cause.known_as.is_some())
        .unwrap_or_else(|| cause(&format!("this fails: {}", violation.should.trim_end_matches('.'))))
}
