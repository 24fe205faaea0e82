//! A bundle, replayed and reproduced.

use predicates::str::contains;
use std::fs;
use std::path::Path;
use tempfile::tempdir;

use crate::common::bundle::{STEPS, assert_refused, git, pack, reproduce};
use crate::{Private, read_json, rollcheck};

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
fn on_a_real_cluster_it_plays_only_where_nothing_of_the_scenario_exists() {
    let private = Private::new();
    let dir = private.dir.path();
    let id = pack(dir, STEPS);
    let up = assert_cmd::Command::from(private.command()).arg("up").assert().success();
    let directions = String::from_utf8(up.get_output().stdout.clone()).unwrap();
    let command = directions.lines().find_map(|line| line.strip_suffix(" get applications")).unwrap();
    let real = format!("PATH=${{PATH#*:}}; exec {command} \"$@\"");
    let kubectl = |args: &str| crate::kept::paste(&format!("{command} {args}"), "");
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
