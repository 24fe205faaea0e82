//! Reproduction bundles.

use std::fs;
use std::path::Path;

use predicates::str::contains;
use tempfile::tempdir;

use crate::{read_json, rollcheck, sample};

#[test]
fn a_bundle_moved_to_an_empty_directory_replays_to_the_same_verdict() {
    let (dir, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    let variants = "variants: {one: {}, two: {}}\n";
    let fixture = include_str!("../../fixtures/health/missing-crd.yaml").to_owned() + variants;
    fs::write(dir.path().join("it's mine.yaml"), &fixture).unwrap();
    rollcheck(dir.path())
        .args(["run", "it's mine.yaml", "--variant", "two", "--out", "out"])
        .assert()
        .code(1);
    let first = read_json(dir.path().join("out/report.json"))["results"][0].take();
    let history = Path::new("out").join(first["history"].as_str().unwrap());
    let bundle = |out: &str| rollcheck(dir.path()).arg("bundle").arg(&history).args(["--out", out]).assert();
    bundle("repro").success();
    bundle("repro").code(2).stderr(contains("not empty"));
    fs::write(dir.path().join("it's mine.yaml"), fixture + "# edited").unwrap();
    bundle("other").code(2).stderr(contains("has changed"));

    let moved = elsewhere.path().join("a bundle");
    fs::rename(dir.path().join("repro"), &moved).unwrap();
    drop(dir);
    for file in [
        "index.html",
        "applicationset-controller.log",
        "manifests/01-groundwork.yaml",
        "manifests/02-commit-A/dev",
    ] {
        assert!(moved.join(file).exists(), "{file}");
    }
    assert_eq!(read_json(moved.join("versions.json"))["argocd"], "3.4.3");
    let issue = fs::read_to_string(moved.join("issue.md")).unwrap();
    assert!(
        issue.contains("--variant two --argocd 3.4.3") && issue.contains("kind: ApplicationSet"),
        "{issue}"
    );

    for words in ["**This never happens", "- On 3.4.3 local: breaks progress", "issues/19771"] {
        assert!(issue.contains(words), "{words} is not in {issue}");
    }

    let bin = Path::new(env!("CARGO_BIN_EXE_rollcheck")).parent().unwrap();
    let mut replay = crate::unconfigured(moved.join("replay"), elsewhere.path());
    replay.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
    assert_cmd::Command::from(replay).assert().code(1);
    let again = read_json(elsewhere.path().join("rollcheck-out/report.json"))["results"].take();
    assert_eq!(again.as_array().unwrap().len(), 1);
    for key in ["/verdict", "/variant", "/violations/0/rule", "/violations/0/application"] {
        assert_eq!(again[0].pointer(key), first.pointer(key));
    }
}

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
    let own = format!("about {}\n", header["id"]);
    fs::write(dir.path().join("history.jsonl"), history).unwrap();
    for name in ["application-controller.log", "vpn.log"] {
        fs::write(dir.path().join(name), format!("about a neighbour\n{own}")).unwrap();
    }
    rollcheck(dir.path()).args(["bundle", ".", "--out=repro"]).assert().success();
    assert_eq!(fs::read_to_string(dir.path().join("repro/application-controller.log")).unwrap(), own);
    assert!(!dir.path().join("repro/vpn.log").exists());
    assert_cmd::Command::new("bash").arg("-n").arg(dir.path().join("repro/reproduce")).assert().success();
}
