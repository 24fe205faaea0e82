//! The sample of a fault, and what follows from it.

use rollcheck_core::history::Rule;
use rstest::rstest;
use semver::Version;

use super::*;

const SAMPLE: &str = include_str!("../../../../tests/samples/faults-1/sample.yaml");
const SAMPLE_2: &str = include_str!("../../../../tests/samples/faults-2/sample.yaml");

fn version(text: &str) -> Version {
    text.parse().unwrap()
}

#[rstest]
#[case::measured("3.3.6", true)]
#[case::measured_absent("3.1.9", false)]
#[case::before_it_came("3.1.12", false)]
#[case::since_it_came("3.2.1", true)]
#[case::fixed_on_its_branch("3.3.9", false)]
#[case::a_branch_that_lacks_the_fix("3.4.4", true)]
#[case::a_candidate_counts_as_its_release("3.5.0-rc1", false)]
#[case::a_later_branch("4.0.0", false)]
fn a_version_that_was_not_measured_goes_by_upstream_s_history(#[case] asked: &str, #[case] has_it: bool) {
    assert_eq!(Fault::parse("sample", SAMPLE).unwrap().is_in(&version(asked)), has_it);
}

#[test]
fn a_few_attempts_in_a_row_do_not_make_a_race_certain() {
    let expectations = Register::parse([("sample", SAMPLE)]).unwrap().expectations();
    let when = |fixture, variant, asked| {
        expectations.known(fixture, variant, &version(asked)).first().map(|known| known.when)
    };

    assert_eq!(when("area/stall", None, "3.4.3"), Some(When::Always));
    assert_eq!(when("area/stall", None, "3.1.9"), None);
    assert_eq!(when("area/race", Some("slow"), "3.3.6"), Some(When::Sometimes));
    assert_eq!(when("area/race", Some("slow"), "3.4.3"), Some(When::Sometimes));
    assert_eq!(when("area/race", Some("fast"), "3.4.3"), None);
}

#[test]
fn measuring_rewrites_only_the_counts_of_what_was_played() {
    let mut fault = Fault::parse("sample", SAMPLE).unwrap();
    assert_eq!(fault.rewrite(SAMPLE), SAMPLE);

    let seen = |id: &str| Observation {
        fixture: "area/stall".into(),
        variant: None,
        argocd: version("3.3.6+own"),
        broken: vec![Broken { rule: Rule::Progress, application: None, fault: Some(id.into()) }],
    };
    fault.measure(&[seen("sample"), seen("another")]);
    assert_eq!(fault.rewrite(SAMPLE), SAMPLE.replace("3.3.6: 3 of 3", "3.3.6: 1 of 2"));
}

#[rstest]
#[case((1, 1), (0, 1), false)]
#[case((3, 3), (0, 3), true)]
#[case((3, 10), (0, 10), false)]
#[case((4, 10), (0, 10), true)]
#[case((9, 10), (3, 10), true)]
#[case((7, 10), (6, 10), false)]
#[case((0, 10), (10, 10), false)]
#[case((5_200, 10_000), (5_000, 10_000), true)]
fn a_rate_exceeds_another_only_beyond_chance(
    #[case] one: (usize, usize),
    #[case] other: (usize, usize),
    #[case] exceeds: bool,
) {
    let [one, other] = [one, other].map(|(shown, of)| Rate { shown, of });
    assert_eq!(one.exceeds(other), exceeds);
}

#[rstest]
#[case("7 of 10", "11 of 10", "expected a count such as")]
#[case("severity: stuck", "severity: stuk", "did you mean `stuck`?")]
fn a_mistake_gets_its_line(#[case] right: &str, #[case] wrong: &str, #[case] cause: &str) {
    let error = Fault::parse("sample", &SAMPLE.replace(right, wrong)).unwrap_err();
    assert!(error.cause.contains(cause) && error.text.unwrap().contains(wrong), "{}", error.cause);
}

#[rstest]
#[case::a_fix_that_worked("3.5.0", false, true, 1)]
#[case::a_fix_that_did_not("3.5.0", true, false, 0)]
#[case::not_yet_fixed("3.4.4", true, true, 0)]
#[case::gone_for_no_known_reason("3.4.4", false, false, 0)]
#[case::between_versions_that_differ("3.2.1", true, true, 0)]
#[case::before_it_came("3.1.12", true, false, 0)]
fn a_release_that_was_not_measured_is_held_to_upstream_s_history(
    #[case] asked: &str,
    #[case] shows: bool,
    #[case] is_expected: bool,
    #[case] fixed: usize,
) {
    let broken =
        shows.then(|| Broken { rule: Rule::Progress, application: None, fault: Some("sample".into()) });
    let expectations = Register::parse([("sample", SAMPLE)]).unwrap().expectations();
    let comparison = expectations.compare("area/stall", None, &version(asked), broken.as_slice(), &[]);
    let is_usual = comparison.news.is_empty() && comparison.gone.is_empty();
    assert_eq!((is_usual, comparison.fixed.len()), (is_expected, fixed), "{comparison:?}");
}

#[test]
fn a_version_has_a_fault_exactly_if_some_fixture_is_expected_to_show_it() {
    let register = bundled_for_tests();
    let expectations = register.expectations();
    for asked in
        ["2.11.0", "2.12.3", "2.14.9", "3.1.9", "3.2.1", "3.3.7", "3.4.3", "3.4.7", "3.5.0-rc1", "4.0.0"]
    {
        for fault in &register.faults {
            let expected = fault.expected_in(&expectations, &version(asked), None);
            assert_eq!(fault.is_in(&version(asked)), expected.is_some(), "{} on {asked}", fault.id);
        }
    }
}

#[test]
fn a_release_between_one_without_the_fault_and_one_with_it_may_have_it() {
    let mut fault = Fault::parse("sample", SAMPLE).unwrap();
    fault.read.introduced = None;
    assert!(fault.is_in(&version("3.1.9")), "one of its fixtures was never played there");
    fault.measured.truncate(1);
    assert!(fault.is_in(&version("3.1.12")) && !fault.is_in(&version("3.1.9")));
}

#[rstest]
#[case::before_the_fix("3.4.4", Some(When::Always))]
#[case::fixed("3.4.6", None)]
#[case::back_on_its_branch("3.4.8", Some(When::Always))]
#[case::not_yet_back_on_the_next("3.5.0", None)]
#[case::back_there_too("3.5.9", Some(When::Always))]
#[case::back_on_the_main_line("3.6.0", Some(When::Always))]
#[case::a_merged_fix_may_be_in("3.6.4", Some(When::Sometimes))]
#[case::fixed_again("3.7.0", None)]
fn a_fault_is_fixed_and_comes_back_on_each_branch(#[case] asked: &str, #[case] when: Option<When>) {
    let fault = Fault::parse("sample", SAMPLE_2).unwrap();
    assert_eq!(fault.when(&fault.measured[0], &version(asked)), when);
}

#[rstest]
#[case::a_few_misses("3.4.3: 0 of 2", "3.4.3", Some(When::Sometimes))]
#[case::enough_misses("3.4.3: 0 of 10", "3.4.3", None)]
#[case::a_few_after_enough("3.4.3: 0 of 10, 3.4.7: 0 of 1", "3.4.7", None)]
#[case::a_few_after_a_fix("3.5.1: 0 of 1", "3.5.1", None)]
#[case::a_few_before_it_first_showed("3.1.9: 0 of 1", "3.1.9", None)]
fn a_race_ends_only_with_a_fix_or_enough_misses(
    #[case] rates: &str,
    #[case] asked: &str,
    #[case] when: Option<When>,
) {
    let fault = Fault::parse("sample", &SAMPLE.replace("3.4.3: 2 of 2", rates)).unwrap();
    assert_eq!(fault.when(&fault.measured[1], &version(asked)), when);
}

#[test]
fn a_file_of_format_1_gets_the_standing_that_it_implies() {
    let unfixed = SAMPLE.replace("  fixed: [3.3.9, 3.5.0]\n", "");
    let unreported = unfixed.replace("reports:\n  - https://example.com/report\n", "");
    let standings =
        [SAMPLE, &unfixed, &unreported].map(|text| Fault::parse("sample", text).unwrap().standing);
    assert_eq!(standings, [Standing::Acknowledged, Standing::Reported, Standing::Unreported]);
}

#[rstest]
#[case("standing: deliberate\n", "`standing`")]
#[case("  links: [https://example.com/answer]\n", "needs `links`")]
#[case("instead: Sync it yourself.\n", "must say what to do")]
fn a_standing_is_required_with_what_backs_it(#[case] dropped: &str, #[case] cause: &str) {
    let error = Fault::parse("sample", &SAMPLE_2.replace(dropped, "")).unwrap_err();
    assert!(error.cause.contains(cause), "{}", error.cause);
}

#[test]
fn advice_names_the_design_the_returns_and_the_merged_fixes() {
    assert_eq!(
        Fault::parse("sample", SAMPLE_2).unwrap().advice(),
        "This is by design. Sync it yourself. By upstream's history, it is fixed in 3.4.5, 3.5.0, 3.7.0, but back in \
         3.4.8, 3.5.2, 3.6.0, and due to be fixed in 3.6.4 at the earliest."
    );
}

#[rstest]
#[case("self-heal-takes-commit-without-hooks", "3.4.4 3.4.8 3.5.2 3.6.0", "3.4.5 3.4.7 3.5.0 3.5.1")]
#[case(
    "unrelated-commit-repairs-drift",
    "2.12.0 3.3.0 3.3.12 3.4.8 3.5.1",
    "2.13.0 3.2.5 3.3.13 3.5.2 3.6.0"
)]
#[case("automated-spins-status", "3.3.14 3.4.6 3.5.0", "3.4.7 3.5.1 3.6.0")]
#[case("sync-repeated-while-pending", "3.4.7 3.5.1", "3.1.9")]
fn the_register_follows_each_branch(#[case] id: &str, #[case] with: &str, #[case] without: &str) {
    let register = bundled_for_tests();
    let has_it = |asked: &&str| register.get(id).unwrap().is_in(&version(asked));
    assert_eq!(Vec::from_iter(with.split(' ').chain(without.split(' ')).filter(has_it)).join(" "), with);
}
