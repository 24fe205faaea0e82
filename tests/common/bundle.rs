//! A bundle, and its `reproduce` run against a stand-in for kubectl.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use predicates::str::contains;

use super::{path_with, rollcheck, sample, unconfigured};

/// Uses a second repository, moves a tag, changes a setting, and restarts a controller.
pub const STEPS: &str = "settings: {example.key: wanted}
steps:
  - commit: {name: B, tags: [stable]}
  - commit: {name: C, repo: values, files: {all.yaml: 'version: C'}}
  - start
  - commit: {name: D, tags: [stable]}
  - wait: {prod: {applied: D}}
";

pub fn git(dir: &Path, args: &str) -> String {
    let mut git = assert_cmd::Command::new("git");
    git.current_dir(dir)
        .args(["-c", "user.name=t", "-c", "user.email=t@example.invalid"])
        .args(args.split(' '));
    String::from_utf8(git.assert().success().get_output().stdout.clone()).unwrap()
}

/// Packs a sample with other steps, beside two empty repositories, and returns the run's id.
pub fn pack(dir: &Path, steps: &str) -> String {
    let fixture = include_str!("../../fixtures/health/missing-crd.yaml");
    fs::write(dir.join("mine.yaml"), format!("{}\n{steps}", fixture.split_once("\nsteps:").unwrap().0))
        .unwrap();
    let history = sample("history-stalled.jsonl");
    rollcheck(dir)
        .arg("bundle")
        .arg(&history)
        .args(["--fixture=mine.yaml", "--out=repro"])
        .assert()
        .success();
    for name in ["repo", "repo-values"] {
        git(dir, &format!("init -q --bare -b main {name}"));
    }
    path_with(dir, "sleep", "");
    let header: serde_json::Value =
        serde_json::from_str(fs::read_to_string(history).unwrap().lines().next().unwrap()).unwrap();
    header["id"].as_str().unwrap().to_owned()
}

/// `kubectl` is the text of a script that is called in its place. Each call is also added to the file `calls`.
pub fn reproduce(dir: &Path, kubectl: &str) -> Assert {
    let path = path_with(dir, "kubectl", &format!("shift 2; echo \"$*\" >>\"$HERE/calls\"\n{kubectl}"));
    let mut script = unconfigured(dir.join("repro/reproduce"), dir);
    script
        .env("PATH", path)
        .env("HERE", dir)
        .env("CONTEXT", "unused")
        .env("REPO", dir.join("repo"))
        .env_remove("PUSH");
    assert_cmd::Command::from(script).assert()
}

pub fn assert_refused(dir: &Path, kubectl: &str, says: &str) {
    let refs = || ["repo", "repo-values"].map(|name| git(&dir.join(name), "for-each-ref"));
    let before = refs();
    fs::write(dir.join("calls"), "").unwrap();
    reproduce(dir, kubectl).code(2).stderr(contains(says));
    let calls = fs::read_to_string(dir.join("calls")).unwrap();
    assert!(calls.lines().all(|call| call == "api-versions" || call.contains("get ")), "{calls}");
    assert_eq!(refs(), before);
}
