//! `compare`, on reports made from recorded runs.

use std::fs;
use std::path::Path;

use predicates::str::contains;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{rollcheck, sample};

/// Each result is a fixture's name, a version, and `pass`, `stall` or `cut`.
fn report(dir: &Path, out: &str, results: &[(&str, &str, &str)]) {
    let mut command = rollcheck(dir);
    command.args(["check", "--out", out]);
    for (index, (fixture, version, how)) in results.iter().enumerate() {
        let text = fs::read_to_string(sample(if *how == "pass" {
            "history-in-order.jsonl"
        } else {
            "history-stalled.jsonl"
        }))
        .unwrap();
        let (header, rest) = text.split_once('\n').unwrap();
        let mut header: Value = serde_json::from_str(header).unwrap();
        (header["fixture"], header["argocd"], header["attempt"]) =
            (json!(fixture), json!(version), json!(index + 1));
        fs::write(
            dir.join(index.to_string()),
            format!("{header}\n{}", if *how == "cut" { "" } else { rest }),
        )
        .unwrap();
        command.arg(index.to_string());
    }
    command.output().unwrap();
}

#[test]
fn two_versions_of_one_report_give_what_is_fixed_broken_and_the_same() {
    let dir = tempdir().unwrap();
    let (old, new) = ("3.1.9", "3.10.0");
    let results = [
        ("mended", old, "stall"),
        ("mended", new, "pass"),
        ("worse", old, "pass"),
        ("worse", new, "stall"),
        ("worse", new, "stall"),
        ("stuck", old, "stall"),
        ("stuck", new, "stall"),
        ("added", new, "stall"),
    ];
    report(dir.path(), "both", &results);
    rollcheck(dir.path())
        .args(["compare", "both"])
        .assert()
        .code(1)
        .stdout(contains("new: missing-crd-blocks-step at prod, 0 of 1 -> 2 of 2"))
        .stdout(contains("From 3.1.9 to 3.10.0: 1 newly broken, 1 fixed, 1 the same, 1 not compared"));

    let back = rollcheck(dir.path()).args(["compare", "both", "--json", "--from", new]).output().unwrap();
    let back: Value = serde_json::from_slice(&back.stdout).unwrap();
    let changes =
        back["changes"].as_array().unwrap().iter().map(|row| json!([row["fixture"], row["change"]]));
    let wanted =
        json!([["mended", "newly-broken"], ["worse", "fixed"], ["added", "not-compared"], ["stuck", "same"]]);
    assert_eq!(Value::from_iter(changes), wanted);
    assert!(
        fs::read_to_string(dir.path().join("both/summary.md")).unwrap().contains("**newly broken**: worse")
    );
}

#[test]
fn two_reports_gate_on_what_is_newly_broken_or_undecided() {
    let dir = tempdir().unwrap();
    for how in ["pass", "stall", "cut"] {
        report(dir.path(), how, &[("web", "3.4.3", how)]);
    }
    report(dir.path(), "other", &[("db", "3.4.3", "pass")]);
    for (words, code) in [
        ("stall pass", 0),
        ("pass stall", 1),
        ("pass cut", 3),
        ("pass other", 2),
        ("pass", 2),
        ("pass stall --to 1.0.0", 2),
    ] {
        rollcheck(dir.path()).arg("compare").args(words.split(' ')).assert().code(code);
    }
    rollcheck(dir.path())
        .args(["compare", "2.12.3", "3.4.3"])
        .assert()
        .code(2)
        .stderr(contains("rollcheck run --argocd"));
}

#[test]
fn a_pass_under_the_reference_is_not_passed_off_as_argo_cd_s() {
    let dir = tempdir().unwrap();
    report(dir.path(), "old", &[("rollout/in-order", "3.4.3", "stall")]);
    crate::leg(
        dir.path(),
        "new",
        "history-in-order.jsonl",
        (r#""controller":"argocd""#, r#""controller":"reference""#),
    );
    rollcheck(dir.path())
        .args(["compare", "old", "new"])
        .assert()
        .stdout(contains("to 3.4.3 under the reference controller:"));
}

#[test]
fn a_race_that_the_older_version_is_known_to_have_is_no_news() {
    let dir = tempdir().unwrap();
    let known = "{format: 1, versions: [3.4.3], fixtures: {rollout/in-order: [{versions: [3.4.3], rule: progress, when: sometimes}]}}";
    fs::write(dir.path().join("known.yaml"), known).unwrap();
    let lucky = ["check", "--out", "old", "--expectations", "known.yaml"];
    rollcheck(dir.path()).args(lucky).arg(sample("history-in-order.jsonl")).assert().success();
    report(dir.path(), "new", &[("rollout/in-order", "3.5.0", "stall")]);
    rollcheck(dir.path()).args(["compare", "old", "new"]).assert().code(0).stdout(contains("a known race"));
}

#[rstest::rstest]
#[case::chance(&["pass"], &["pass", "stall"], 3, "may be chance")]
#[case::a_fix_by_chance(&["pass", "stall"], &["pass"], 0, "0 fixed")]
#[case::more_frequent(&["stall", "pass", "pass", "pass", "pass"], &["stall"; 5], 1, "more frequent: missing-crd-blocks-step at prod, 1 of 5 -> 5 of 5")]
#[case::much_the_same(&["stall", "pass", "pass"], &["stall", "stall", "pass"], 0, "1 the same")]
fn a_difference_is_news_only_beyond_chance(
    #[case] before: &[&str],
    #[case] after: &[&str],
    #[case] code: i32,
    #[case] says: &str,
) {
    let dir = tempdir().unwrap();
    for (out, attempts) in [("old", before), ("new", after)] {
        report(dir.path(), out, &Vec::from_iter(attempts.iter().map(|how| ("web", "3.4.3", *how))));
    }
    rollcheck(dir.path()).args(["compare", "old", "new"]).assert().code(code).stdout(contains(says));
}

#[test]
fn a_fault_that_reaches_another_application_is_news() {
    let dir = tempdir().unwrap();
    report(dir.path(), "old", &[("web", "3.4.3", "stall")]);
    let mut worse = crate::read_json(dir.path().join("old/report.json"));
    let mut other = worse["results"][0]["violations"][0].clone();
    other["application"] = json!("edge");
    worse["results"][0]["violations"].as_array_mut().unwrap().push(other);
    fs::write(dir.path().join("new.json"), worse.to_string()).unwrap();
    rollcheck(dir.path()).args(["compare", "old", "new.json"]).assert().code(1).stdout(contains("at edge"));
}
