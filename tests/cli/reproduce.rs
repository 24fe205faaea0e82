//! A bundle's `reproduce`, on repositories and clusters that are not its own to spoil.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use predicates::str::contains;
use rstest::rstest;
use tempfile::tempdir;

use crate::{Private, path_with, rollcheck, sample, unconfigured};

/// Uses a second repository, moves a tag, changes a setting, and restarts a controller.
const STEPS: &str = "settings: {example.key: wanted}
steps:
  - commit: {name: B, tags: [stable]}
  - commit: {name: C, repo: values, files: {all.yaml: 'version: C'}}
  - start
  - commit: {name: D, tags: [stable]}
  - wait: {prod: {applied: D}}
";
const RESTART: &str = "  - restart: application-controller\n";

fn git(dir: &Path, args: &str) -> String {
    let mut git = assert_cmd::Command::new("git");
    git.current_dir(dir)
        .args(["-c", "user.name=t", "-c", "user.email=t@example.invalid"])
        .args(args.split(' '));
    String::from_utf8(git.assert().success().get_output().stdout.clone()).unwrap()
}

/// Packs a sample with other steps, beside two empty repositories, and returns the run's id.
fn pack(dir: &Path, steps: &str) -> String {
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
fn reproduce(dir: &Path, kubectl: &str) -> Assert {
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

fn assert_refused(dir: &Path, kubectl: &str, says: &str) {
    let refs = || ["repo", "repo-values"].map(|name| git(&dir.join(name), "for-each-ref"));
    let before = refs();
    fs::write(dir.join("calls"), "").unwrap();
    reproduce(dir, kubectl).code(2).stderr(contains(says));
    let calls = fs::read_to_string(dir.join("calls")).unwrap();
    assert!(calls.lines().all(|call| call == "api-versions" || call.contains("get ")), "{calls}");
    assert_eq!(refs(), before);
}

#[rstest]
#[case("repo", "refs/heads/main")]
#[case("repo", "refs/tags/v1")]
#[case("repo", "refs/notes/commits")]
#[case("repo-values", "refs/heads/other")]
fn a_repository_with_any_ref_is_refused(#[case] repository: &str, #[case] name: &str) {
    let dir = tempdir().unwrap();
    pack(dir.path(), STEPS);
    for args in ["init -q", "commit -q --allow-empty -m ours", &format!("push -q {repository} HEAD:{name}")] {
        git(dir.path(), args);
    }
    assert_refused(dir.path(), "", "is not empty");
}

#[test]
fn what_cannot_be_read_is_refused() {
    let dir = tempdir().unwrap();
    pack(dir.path(), STEPS);
    for (call, says) in [
        ("api-versions", "what it serves"),
        ("get*", "whether Namespace/"),
        ("*argocd-cm*", "argocd-cm cannot be read"),
    ] {
        assert_refused(dir.path(), &format!("case $* in {call}) exit 1 ;; esac"), says);
    }
    fs::remove_dir_all(dir.path().join("repo-values")).unwrap();
    reproduce(dir.path(), "").code(2).stderr(contains("ends in -values cannot be read"));
    assert_eq!(git(&dir.path().join("repo"), "for-each-ref"), "");
}

#[rstest]
fn what_is_pushed_meanwhile_is_not_overwritten(#[values("refs/heads/main", "refs/tags/stable")] name: &str) {
    let dir = tempdir().unwrap();
    pack(dir.path(), STEPS);
    for args in ["init -q", "commit -q --allow-empty -m ours"] {
        git(dir.path(), args);
    }
    let kubectl =
        format!("[ \"$1\" != apply ] || {{ cat >/dev/null; git -C \"$HERE\" push -q repo HEAD:{name}; }}");
    reproduce(dir.path(), &kubectl).failure().stderr(contains("rejected"));
    assert_eq!(
        git(&dir.path().join("repo"), &format!("rev-parse {name}")),
        git(dir.path(), "rev-parse HEAD")
    );
}

#[test]
fn a_restarted_controller_gets_its_replicas_back() {
    let dir = tempdir().unwrap();
    pack(dir.path(), &format!("{STEPS}{RESTART}"));
    reproduce(dir.path(), "case $* in *spec.replicas*) echo 3 ;; apply*) cat >/dev/null ;; esac").success();
    let calls = fs::read_to_string(dir.path().join("calls")).unwrap();
    let counts = Vec::from_iter(calls.split("--replicas ").skip(1).map(|rest| &rest[..1]));
    assert_eq!(counts, ["0", "3"]);
}

#[test]
fn on_a_real_cluster_it_plays_only_where_nothing_of_the_scenario_exists() {
    let private = Private::new();
    let dir = private.dir.path();
    let id = pack(dir, STEPS);
    let up = assert_cmd::Command::from(private.command()).arg("up").assert().success();
    let directions = String::from_utf8(up.get_output().stdout.clone()).unwrap();
    let own = directions.lines().find_map(|line| line.strip_suffix(" get applications")).unwrap();
    let real = format!("PATH=${{PATH#*:}}; exec {own} \"$@\"");
    let kubectl = |args: &str| crate::kept::paste(&format!("{own} {args}"), "");
    let set = |value: &str| {
        kubectl(&format!("patch configmap argocd-cm -p '{{\"data\":{{\"example.key\":\"{value}\"}}}}'"))
    };

    set("ours");
    assert_refused(dir, &real, "another value for example.key");
    set("wanted");
    // The steps never name this application: the set would adopt it.
    let application = serde_json::json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Application",
        "metadata": {"name": format!("{id}-prod")},
        "spec": {"project": "none", "destination": {}},
    });
    fs::write(dir.join("ours.json"), application.to_string()).unwrap();
    kubectl(&format!("create -f '{}'", dir.join("ours.json").display()));
    assert_refused(dir, &real, &format!("Application/{id}-prod exists already"));
    kubectl(&format!("delete application {id}-prod"));

    reproduce(dir, &real).success();
    assert_eq!(git(&dir.join("repo"), "log --format=%s stable"), "D\nB\nA\n");
    assert!(kubectl("get applicationsets").contains(&id));
    for name in ["repo", "repo-values"] {
        fs::remove_dir_all(dir.join(name)).unwrap();
        git(dir, &format!("init -q --bare {name}"));
    }
    assert_refused(dir, &real, &format!("Namespace/{id} exists already"));
}
