//! Groups violations by their cause: a registered fault, or else what the applications at fault were doing.

use rollcheck_core::check::Violation;
use rollcheck_core::diagnose::Suspect;
use rollcheck_core::history::Rule;
use rollcheck_scenario::suite::Expectations;
use semver::Version;

use crate::catalog;

#[derive(Debug, Clone)]
pub struct Cause {
    pub rule: Rule,
    pub summary: String,
    pub fault: Option<String>,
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
pub fn of(violation: &Violation, suspects: &[Suspect], known: Option<(&Expectations, &Version)>) -> Cause {
    let fault = violation.fault.as_deref().and_then(catalog::fault);
    let unexplained = || {
        let state = suspects
            .iter()
            .find(|suspect| !suspect.is_explained)
            .map(|suspect| format!(", while an application {}", suspect.state));
        format!("this fails: {}{}", violation.should.trim_end_matches('.'), state.unwrap_or_default())
    };
    let shown = fault
        .zip(known)
        .and_then(|(fault, (expectations, version))| fault.expected_in(expectations, version, None));
    Cause {
        rule: violation.rule,
        summary: fault.map_or_else(unexplained, |fault| fault.title.clone()),
        fault: violation.fault.clone(),
        known_as: shown.map(|played| played.fixture.as_str()),
        reports: fault.and_then(|fault| fault.reports.first()).into_iter().cloned().collect(),
        applications: violation
            .application
            .iter()
            .chain(suspects.iter().map(|suspect| &suspect.application))
            .cloned()
            .collect(),
    }
}
