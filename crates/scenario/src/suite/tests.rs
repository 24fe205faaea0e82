//! The sample of expectations, and how results compare with it.

use rollcheck_core::history::Rule;
use rstest::rstest;
use semver::Version;

use super::expectations::Comparison;
use super::*;

const SAMPLE: &str = include_str!("../../../../tests/samples/format-1/expectations.yaml");

fn compare(fixture: &str, variant: Option<&str>, argocd: &str, broken: &[(Rule, &str)]) -> Comparison {
    let broken: Vec<_> = broken
        .iter()
        .map(|(rule, name)| Broken {
            fault: Some("drift-not-repaired".into()),
            rule: *rule,
            application: Some((*name).to_owned()),
        })
        .collect();
    Expectations::parse("e.yaml", SAMPLE).unwrap().compare(
        fixture,
        variant,
        &argocd.parse().unwrap(),
        &broken,
    )
}

#[test]
fn a_known_violation_is_expected_and_links_its_report() {
    let comparison = compare("area/stall", None, "2.12.3", &[(Rule::Progress, "prod")]);
    assert!(comparison.expected);
    assert_eq!(comparison.reports, ["https://example.com/report"]);
}

#[test]
fn new_and_vanished_violations_differ() {
    let comparison =
        compare("area/stall", None, "2.12.3", &[(Rule::Progress, "dev"), (Rule::Progress, "dev")]);
    assert!(!comparison.expected);
    assert_eq!(
        comparison.differences,
        [
            "The violation of `progress` at dev is new: 2.12.3 is not known to have `drift-not-repaired` in this fixture.",
            "The violation of `progress` at prod that 2.12.3 is known to have is gone.",
        ]
    );
}

#[rstest]
#[case("slow", &[], true)]
#[case("slow", &[(Rule::MaxUpdate, "any")], true)]
#[case("slow", &[(Rule::Order, "any")], false)]
#[case("fast", &[(Rule::MaxUpdate, "any")], false)]
fn a_race_may_show_or_not(#[case] variant: &str, #[case] broken: &[(Rule, &str)], #[case] expected: bool) {
    assert_eq!(compare("area/race", Some(variant), "3.4.3", broken).expected, expected);
}

#[rstest]
#[case("3.4.3-rc1+abc", None, true)]
#[case("3.9.0", Some("3.4.3"), true)]
#[case("3.4.2", Some("2.12.3"), false)]
#[case("2.9.0", Some("2.12.3"), false)]
fn a_version_never_run_is_held_to_another(
    #[case] run: &str,
    #[case] held: Option<&str>,
    #[case] passes: bool,
) {
    let comparison = compare("area/stall", None, run, &[]);
    assert_eq!(comparison.held_to, held.map(|version| Version::parse(version).unwrap()));
    assert_eq!(comparison.expected, passes);
}

#[test]
fn an_entry_that_names_a_fault_takes_no_other_cause_for_it() {
    let text = SAMPLE.replace("rule: progress", "fault: missing-crd-blocks-step");
    let expectations = Expectations::parse("e.yaml", &text).unwrap();
    for fault in [Some("missing-crd-blocks-step"), Some("kept-resource-blocks-step"), None] {
        let broken =
            Broken { fault: fault.map(Into::into), rule: Rule::Progress, application: Some("prod".into()) };
        let comparison = expectations.compare("area/stall", None, &Version::new(2, 12, 3), &[broken]);
        assert_eq!(comparison.expected, fault == Some("missing-crd-blocks-step"));
    }
}

#[test]
fn writes_what_it_read() {
    assert_eq!(Expectations::parse("e.yaml", SAMPLE).unwrap().to_yaml(), SAMPLE);
}

#[rstest]
#[case("versions: [2.12.3]", "versions: [2.12.4]", "e.yaml:10: 2.12.4 was not run")]
#[case("rule: progress", "rule: progres", "e.yaml:11: unknown value `progres`; did you mean `progress`?")]
#[case(
    "rule: progress",
    "fault: drift-not-repared",
    "e.yaml:11: unknown fault `drift-not-repared`; did you mean"
)]
#[case("rule: progress", "variant: slow", "e.yaml:10: `rule` is missing")]
fn a_mistake_gets_its_line(#[case] right: &str, #[case] wrong: &str, #[case] start: &str) {
    let error = Expectations::parse("e.yaml", &SAMPLE.replace(right, wrong)).unwrap_err();
    assert!(error.to_string().starts_with(start), "{error}");
}
