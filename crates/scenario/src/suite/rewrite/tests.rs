use super::*;

const BEFORE: &str = "format: 1\nversions: [1.0.0]\nfixtures:\n  f:\n    - versions: [1.0.0]\n      rule: order\n      \
    application: prod\n      report: https://example.com/1\n      when: always\n";
const EMPTY: &str = "format: 1\nversions: [1.0.0]\nfixtures:\n";
const PROD: &[&str] = &["prod"];
const PASS: &[&str] = &[];

fn after(before: &str, fixture: &str, version: &str, attempts: &[&[&str]]) -> String {
    let broken =
        |name: &&str| Broken { fault: None, rule: Rule::Order, application: Some((*name).to_owned()) };
    let seen = |names: &&[&str]| Observation {
        fixture: fixture.into(),
        variant: None,
        argocd: version.parse().unwrap(),
        broken: names.iter().map(broken).collect(),
    };
    let observations: Vec<_> = attempts.iter().map(seen).collect();
    let mut expectations = Expectations::parse("e.yaml", before).unwrap();
    expectations.learn(&observations, &Register::default(), |_| Vec::new());

    let reread = Expectations::parse("e.yaml", &expectations.to_yaml()).unwrap();
    for seen in &observations {
        let comparison = reread.compare(fixture, None, &seen.argocd, &seen.broken, &[]);
        assert!(comparison.news.is_empty() && comparison.gone.is_empty(), "{comparison:?}");
    }
    expectations.to_yaml()
}

fn racy(rate: &str) -> String {
    BEFORE.replace("always", &format!("sometimes\n      seen: {{1.0.0: {rate}}}"))
}

#[test]
fn what_was_expected_changes_nothing() {
    assert_eq!(after(BEFORE, "f", "1.0.0", &[PROD]), BEFORE);
}

#[test]
fn a_violation_is_dropped_only_when_it_has_been_gone_for_long_enough() {
    assert_eq!(after(BEFORE, "f", "1.0.0", &[PASS]), racy("0 of 1"));
    assert_eq!(after(BEFORE, "f", "1.0.0", &[PASS; FEWEST]), EMPTY);
}

#[test]
fn always_takes_more_attempts_than_a_race_would_explain() {
    let once = after(EMPTY, "f", "1.0.0", &[PROD]);
    assert!(once.ends_with("when: sometimes\n      seen: {1.0.0: 1 of 1}\n"), "{once}");
    for before in [EMPTY, &once] {
        assert!(
            after(before, "f", "1.0.0", &[PROD; FEWEST])
                .ends_with("when: always\n      seen: {1.0.0: 5 of 5}\n")
        );
    }
}

#[test]
fn a_race_is_marked_keeps_its_report_and_outlives_any_streak() {
    let marked = after(BEFORE, "f", "1.0.0", &[PROD, PASS]);
    assert_eq!(marked, racy("1 of 2"));
    assert_eq!(after(&marked, "f", "1.0.0", &[PASS; 20]), marked);
    assert_eq!(after(&marked, "f", "1.0.0", &[PROD; 20]), marked);
}

#[test]
fn an_application_that_varies_is_not_named() {
    assert!(!after(EMPTY, "f", "1.0.0", &[&["a"], &["b"]]).contains("application"));
}

#[test]
fn an_entry_keeps_its_own_report() {
    let other = "    - versions: [2.0.0]\n      rule: order\n      report: https://example.com/2\n      when: always\n";
    let before = BEFORE.replacen("[1.0.0]", "[1.0.0, 2.0.0]", 1) + other;
    assert!(after(&before, "f", "2.0.0", &[PROD, PASS]).contains("example.com/2\n      when: sometimes"));
}

#[test]
fn a_variant_that_was_not_played_keeps_what_held_for_all() {
    let mut expectations = Expectations::parse("e.yaml", BEFORE).unwrap();
    let argocd = Version::new(1, 0, 0);
    let seen = Observation { fixture: "f".into(), variant: Some("a".into()), argocd, broken: Vec::new() };
    expectations.learn(&vec![seen; FEWEST], &Register::default(), |_| vec!["a".into(), "b".into()]);
    assert_eq!(expectations.to_yaml(), BEFORE.replace("      rule", "      variant: b\n      rule"));
}

#[test]
fn a_new_version_inherits_what_was_not_run_on_it() {
    assert_eq!(after(BEFORE, "other", "2.0.0-rc1", &[PASS]), BEFORE.replace("[1.0.0]", "[1.0.0, 2.0.0]"));
}
