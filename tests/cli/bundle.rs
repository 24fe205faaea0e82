//! Reproduction bundles.

use std::fs;

use predicates::str::contains;
use tempfile::tempdir;

use crate::{rollcheck, sample};

#[test]
fn a_bundled_fixture_keeps_its_name_and_so_its_expectations() {
    let dir = tempdir().unwrap();
    let command = "rollcheck run fixtures/health/missing-crd.yaml --argocd 3.4.3";
    rollcheck(dir.path())
        .arg("bundle")
        .arg(sample("history-stalled.jsonl"))
        .assert()
        .success()
        .stdout(contains(command));
    assert!(dir.path().join("rollcheck-bundle/fixtures/health/missing-crd.yaml").is_file());
}

#[test]
fn only_the_attempt_s_own_log_lines_are_packed() {
    let dir = tempdir().unwrap();
    let history = fs::read_to_string(sample("history-stalled.jsonl")).unwrap();
    let header: serde_json::Value = serde_json::from_str(history.lines().next().unwrap()).unwrap();
    let relevant = format!("about {}\n", header["id"]);
    fs::write(dir.path().join("history.jsonl"), history).unwrap();
    for name in ["application-controller.log", "vpn.log"] {
        fs::write(dir.path().join(name), format!("about a neighbour\n{relevant}")).unwrap();
    }
    rollcheck(dir.path()).args(["bundle", ".", "--out=repro"]).assert().success();
    assert_eq!(fs::read_to_string(dir.path().join("repro/application-controller.log")).unwrap(), relevant);
    assert!(!dir.path().join("repro/vpn.log").exists());
    assert_cmd::Command::new("bash").arg("-n").arg(dir.path().join("repro/reproduce")).assert().success();
}
