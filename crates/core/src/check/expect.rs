//! `expect`: a fixture's own stated expectation holds.

use serde_json::Value;

use super::findings::Findings;
use super::{Violation, causes};
use crate::history::{Rule, Want, text};
use crate::trace::Trace;

pub fn check(
    trace: &Trace,
    application: Option<&str>,
    about: &str,
    want: &Want,
    got: &Value,
    findings: &mut Findings,
) {
    let violation = (!want.is_met_by(got)).then(|| Violation {
        rule: Rule::Expect,
        basis: trace.header.basis,
        application: application.map(str::to_owned),
        message: format!("{about} is {}{}", text(got), cause(trace, application).unwrap_or_default()),
        promise: None,
        should: format!("The fixture expects {about} to {want}."),
        source: trace.header.links.first().cloned(),
        lines: vec![trace.now.line],
        fault: None,
    });
    findings.judge(Rule::Expect, violation);
}

/// If the application or its set has an error, that is nearly always why the expectation failed.
fn cause(trace: &Trace, application: Option<&str>) -> Option<String> {
    let is_meant =
        |name: &str| application.is_some_and(|named| named == name || named == trace.header.short(name));
    application?;
    let app = trace.live_applications().find(|app| is_meant(&app.view.name));
    let error = app.and_then(|app| app.error()).map(|error| format!("; Argo CD says: {error}"));
    // An application that does not exist may be one that any set has failed to make.
    let sets = trace.sets.keys().filter(|set| app.is_none_or(|app| app.view.set.as_ref() == Some(set)));
    Some(error.into_iter().chain(sets.map(|set| causes::of_set(trace, set))).collect())
}
