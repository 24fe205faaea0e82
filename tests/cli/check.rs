//! `check` on histories that real Argo CD left.

use std::fs;

use predicates::str::contains;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{read_json, rollcheck, sample};

#[test]
fn a_known_violation_exits_0_and_is_explained() {
    let dir = tempdir().unwrap();
    let output =
        rollcheck(dir.path()).args(["check", "--out", "out"]).arg(sample("history-stalled.jsonl")).assert();
    output
        .code(0)
        .stdout(contains("progress (known)"))
        .stdout(contains("should"))
        .stdout(contains("issues/19771"));

    let report = read_json(dir.path().join("out/report.json"));
    let result = &report["results"][0];
    assert_eq!(report["format"], 1);
    let keys = ["fixture", "argocd", "backend", "controller", "verdict", "expected"];
    let wanted = json!(["health/missing-crd", "3.4.3", "local", "argocd", "violation", true]);
    assert_eq!(json!(keys.map(|key| &result[key])), wanted);
    assert_eq!(
        json!(["rule", "basis"].map(|key| &result["violations"][0][key])),
        json!(["progress", "intent"])
    );
    assert!(dir.path().join("out").join(result["history"].as_str().unwrap()).is_file());
}

#[test]
fn strict_fails_on_a_known_violation() {
    let dir = tempdir().unwrap();
    rollcheck(dir.path()).args(["check", "--strict"]).arg(sample("history-stalled.jsonl")).assert().code(1);
    rollcheck(dir.path()).args(["check", "--strict"]).arg(sample("history-in-order.jsonl")).assert().code(0);
}

#[test]
fn a_passing_history_with_two_steps_swapped_breaks_order() {
    let dir = tempdir().unwrap();
    let swap = |line: &str| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        if record["event"] == "set" {
            record["strategy"]["steps"].as_array_mut().unwrap().swap(0, 1);
        }
        format!("{record}\n")
    };
    let swapped: String =
        fs::read_to_string(sample("history-in-order.jsonl")).unwrap().lines().map(swap).collect();
    fs::write(dir.path().join("h.jsonl"), swapped).unwrap();
    rollcheck(dir.path())
        .args(["check", "h.jsonl"])
        .assert()
        .code(1)
        .stdout(contains("order       dev (step 2) applied"));
}

#[test]
fn a_history_cut_anywhere_opens_and_is_inconclusive() {
    let dir = tempdir().unwrap();
    let whole = fs::read_to_string(sample("history-in-order.jsonl")).unwrap();
    let ends: Vec<usize> = whole.trim_end().match_indices('\n').map(|(at, _)| at + 1).collect();
    let mut command = rollcheck(dir.path());
    command.arg("check");
    for cut in ends.iter().flat_map(|end| [*end, end + 12]) {
        fs::write(dir.path().join(cut.to_string()), &whole[..cut]).unwrap();
        command.arg(cut.to_string());
    }
    command.assert().code(3).stdout(contains(format!("\n{} inconclusive: not all", 2 * ends.len())));
}

#[test]
fn a_file_that_is_no_history_is_bad_input() {
    let dir = tempdir().unwrap();
    rollcheck(dir.path())
        .arg("check")
        .arg(sample("fixture.yaml"))
        .assert()
        .code(2)
        .stderr(contains("not the header"));
    rollcheck(dir.path()).args(["check", "absent.jsonl"]).assert().code(2).stderr(contains("absent.jsonl"));
}
