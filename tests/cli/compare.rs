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
        ("worse", new, "pass"),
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
        .stdout(contains("worse: pass -> breaks progress, 1 of 2; pass, 1 of 2"))
        .stdout(contains("From 3.1.9 to 3.10.0: 1 newly broken, 1 fixed, 1 the same, 1 not compared"));

    let back = rollcheck(dir.path()).args(["compare", "both", "--json", "--from", new]).output().unwrap();
    let back: Value = serde_json::from_slice(&back.stdout).unwrap();
    let changes =
        back["changes"].as_array().unwrap().iter().map(|own| json!([own["fixture"], own["change"]]));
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
