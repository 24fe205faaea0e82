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
        &[],
    )
}

#[test]
fn a_known_violation_is_expected_and_links_its_report() {
    let comparison = compare("area/stall", None, "2.12.3", &[(Rule::Progress, "prod")]);
    assert!(comparison.news.is_empty() && comparison.gone.is_empty());
    assert_eq!(comparison.reports, ["https://example.com/report"]);
}

#[test]
fn a_new_violation_is_news_and_a_vanished_one_is_gone() {
    let comparison =
        compare("area/stall", None, "2.12.3", &[(Rule::Progress, "dev"), (Rule::Progress, "dev")]);
    assert_eq!(
        comparison.news,
        [
            "The violation of `progress` at dev is new: 2.12.3 is not known to have `drift-not-repaired` in this fixture.",
        ]
    );
    assert_eq!(Vec::from_iter(comparison.gone), ["violation of `progress` at prod"]);
}

#[rstest]
#[case("slow", &[], true)]
#[case("slow", &[(Rule::MaxUpdate, "any")], true)]
#[case("slow", &[(Rule::Order, "any")], false)]
#[case("fast", &[(Rule::MaxUpdate, "any")], false)]
fn a_race_may_show_or_not(#[case] variant: &str, #[case] broken: &[(Rule, &str)], #[case] expected: bool) {
    assert_eq!(compare("area/race", Some(variant), "3.4.3", broken).news.is_empty(), expected);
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
    assert_eq!(comparison.gone.is_empty(), passes);
}

#[test]
fn an_entry_that_names_a_fault_takes_no_other_cause_for_it() {
    let text = SAMPLE.replace("rule: progress", "fault: missing-crd-blocks-step");
    let expectations = Expectations::parse("e.yaml", &text).unwrap();
    for fault in [Some("missing-crd-blocks-step"), Some("kept-resource-blocks-step"), None] {
        let broken =
            Broken { fault: fault.map(Into::into), rule: Rule::Progress, application: Some("prod".into()) };
        let comparison = expectations.compare("area/stall", None, &Version::new(2, 12, 3), &[broken], &[]);
        assert_eq!(comparison.news.is_empty(), fault == Some("missing-crd-blocks-step"));
    }
}

#[rstest]
#[case::the_version_has_it("3.4.3", true, false, None)]
#[case::upstream_has_fixed_it("3.5.0", true, false, Some("should be fixed"))]
#[case::the_version_does_not("3.1.12", true, false, Some("is not known to have `sample`."))]
#[case::in_a_fixture_of_one_s_own("3.4.3", false, false, Some("in this fixture"))]
#[case::said_to_be_fixed("3.4.3", true, true, Some("should be fixed"))]
fn a_fault_is_known_wherever_it_turns_up(
    #[case] argocd: &str,
    #[case] is_bundled: bool,
    #[case] is_fixed: bool,
    #[case] news: Option<&str>,
) {
    let fault = include_str!("../../../../tests/samples/faults-1/sample.yaml");
    let register = crate::register::Register::parse([("sample", fault)]).unwrap();
    let mut expectations = register.expectations();
    expectations.fixed.extend(is_fixed.then(|| "sample".to_owned()));
    let broken = Broken { fault: Some("sample".into()), rule: Rule::Progress, application: None };
    let portable = Vec::from_iter(register.faults.iter().filter(|_| is_bundled));
    let comparison = expectations.compare("area/other", None, &argocd.parse().unwrap(), &[broken], &portable);
    assert_eq!(comparison.known_elsewhere.contains("sample"), news.is_none());
    assert_eq!(comparison.news.len(), news.iter().len());
    assert!(news.is_none_or(|words| comparison.news[0].contains(words)), "{comparison:?}");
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
