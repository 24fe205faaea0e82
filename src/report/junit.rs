//! `junit.xml`: a suite for each column of the matrix, and a case for each attempt.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};
use rollcheck_core::history::Verdict;

use super::{Outcome, Report};

impl Report {
    pub(super) fn junit(&self) -> std::io::Result<String> {
        let (matrix, mut report) = (self.matrix(), quick_junit::Report::new("rollcheck"));
        for (index, column) in matrix.columns.iter().enumerate() {
            let mut suite = TestSuite::new(column);
            let attempts: Vec<&Outcome> = matrix.column(index).collect();
            suite.add_properties(super::tested(&attempts).map(|(name, value)| Property::new(name, value)));
            suite.add_test_cases(attempts.iter().map(|attempt| case(attempt, column)));
            report.add_test_suite(suite);
        }
        // Otherwise a killed run would read as a success with fewer tests.
        if let Some(gap) = self.completion.gap() {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_type("unfinished").set_message(gap);
            let mut suite = TestSuite::new("rollcheck");
            suite.add_test_case(TestCase::new("the run is complete", status));
            report.add_test_suite(suite);
        }
        let xml = report.to_string().map_err(std::io::Error::other)?;
        // XML forbids these two characters, even when escaped.
        Ok(xml.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
    }
}

/// JUnit has no known failure and no undecided test, so the type and the message's first words tell those apart.
fn case(result: &Outcome, column: &str) -> TestCase {
    let failed = TestCaseStatus::non_success;
    let (mut status, kind) = match result.verdict {
        Verdict::Violation if !result.expected => (failed(NonSuccessKind::Failure), "violation"),
        _ if result.rests_short() => (failed(NonSuccessKind::Failure), "rests short"),
        // An older report calls a fault that has gone unexpected.
        _ if !result.expected => (failed(NonSuccessKind::Failure), "unexpected pass"),
        Verdict::Pass => (TestCaseStatus::success(), "pass"),
        Verdict::Violation if result.is_open() => (failed(NonSuccessKind::Error), "cut short"),
        Verdict::Violation => (TestCaseStatus::skipped(), "known violation"),
        Verdict::Skipped => (TestCaseStatus::skipped(), "skipped"),
        Verdict::Inconclusive => (failed(NonSuccessKind::Error), "inconclusive"),
        _ => (failed(NonSuccessKind::Error), "error"),
    };
    let violations = result
        .violations
        .iter()
        .map(|violation| format!("{}: {}. {}", violation.rule, violation.message, violation.should));
    let links = result.reports.iter().map(|link| format!("Known from {link}"));
    let details: Vec<String> = violations.chain(result.differences.iter().cloned()).chain(links).collect();
    status.set_type(kind.replace(' ', "-"));
    status.set_message(format!("{kind}: {}", result.gist()));
    status.set_description(details.join("\n"));

    let mut case = TestCase::new(result.subject.title(), status);
    case.set_classname(column).set_time(Duration::try_from_secs_f64(result.seconds).unwrap_or_default());
    case.add_property(("verdict", result.verdict.to_string().as_str()));
    case.add_properties(result.notes.iter().map(|note| ("note", note.as_str())));
    case.add_properties(result.history.iter().filter_map(|path| Some(("history", path.to_str()?))));
    case
}
