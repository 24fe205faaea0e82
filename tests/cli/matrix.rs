//! `report`, and the scripts of the nightly matrix.

use std::fs;
use std::path::Path;
use std::process::Command;

use predicates::str::contains;
use serde_json::json;
use tempfile::tempdir;

use crate::{leg, read_json, rollcheck, sample, script};

#[test]
fn merging_holds_each_result_once_with_its_evidence() {
    let dir = tempdir().unwrap();
    leg(dir.path(), "a", "history-in-order.jsonl", ("", ""));
    leg(dir.path(), "b", "history-stalled.jsonl", ("", ""));
    leg(dir.path(), "c", "history-stalled.jsonl", ("3.4.3", "2.12.3"));
    rollcheck(dir.path()).args(["report", "a", "b", "c", "b/report.json", "--out", "a"]).assert().success();
    rollcheck(dir.path()).args(["report", "a", "c", "--out", "all", "--strict"]).assert().code(1);

    let results = read_json(dir.path().join("all/report.json"))["results"].as_array().unwrap().clone();
    assert_eq!(results.len(), 3);
    assert!(
        results.iter().all(|result| dir
            .path()
            .join("all")
            .join(result["history"].as_str().unwrap())
            .is_file())
    );
    let summary = fs::read_to_string(dir.path().join("all/summary.md")).unwrap();
    let table = "| Fixture | 2.12.3 local | 3.4.3 local |\n| --- | --- | --- |\n\
                 | health/missing-crd | progress (known) | progress (known) |\n\
                 | rollout/in-order | not run | pass |\n";
    assert!(summary.contains(table), "{summary}");
}

#[test]
fn two_runs_of_one_fixture_are_k_of_n() {
    let dir = tempdir().unwrap();
    leg(dir.path(), "a", "history-in-order.jsonl", ("rollout/in-order", "a|<b>"));
    leg(dir.path(), "b", "history-stalled.jsonl", ("health/missing-crd", "a|<b>"));
    let cell = "pass, 1 of 2; progress (UNEXPECTED), 1 of 2";
    rollcheck(dir.path()).args(["report", "a", "b", "--out", "all"]).assert().code(1).stdout(contains(cell));
    let summary = fs::read_to_string(dir.path().join("all/summary.md")).unwrap();
    assert!(summary.contains(&format!(r"| a\|\<b\> | **{cell}** |")), "{summary}");
}

#[test]
fn a_report_of_format_1_opens_whole() {
    let dir = tempdir().unwrap();
    rollcheck(dir.path()).arg("report").arg(sample("report.json")).args(["--out", "all"]).assert().success();
    let (old, new) = (read_json(sample("report.json")), read_json(dir.path().join("all/report.json")));
    assert_eq!(old["results"].as_array().unwrap().len(), 3);
    for (index, result) in old["results"].as_array().unwrap().iter().enumerate() {
        for (key, value) in result.as_object().unwrap().iter().filter(|(key, _)| *key != "history") {
            assert_eq!(new["results"][index][key], *value, "{key}");
        }
    }
}

#[test]
fn a_bad_report_is_refused_with_its_cause() {
    let dir = tempdir().unwrap();
    let mut escaping = read_json(sample("report.json"));
    escaping["results"][0]["history"] = json!("../secret");
    for (text, says) in [
        (escaping.to_string(), "lies outside"),
        (r#"{"format": 2}"#.into(), "upgrade rollcheck"),
        (r#"{"format": 1, "results": []}"#.into(), "no results"),
        ("<html>".into(), "not a rollcheck report"),
    ] {
        fs::write(dir.path().join("report.json"), text).unwrap();
        rollcheck(dir.path()).args(["report", ".", "--out", "all"]).assert().code(2).stderr(contains(says));
    }
}

#[test]
fn a_leg_that_left_no_report_fails_the_night() {
    let dir = tempdir().unwrap();
    leg(dir.path(), "legs/3.4.3-local-1of2", "history-in-order.jsonl", ("", ""));
    let mut merge = script("nightly");
    merge
        .current_dir(&dir)
        .envs([("VERSIONS", "3.4.3"), ("BACKENDS", "local")])
        .args(["--merge", "legs", "all"]);
    merge.env("SHARDS", "2").assert().code(3).stdout(contains("left no report: 3.4.3-local-2of2"));
}

#[test]
fn the_newest_release_is_the_highest_tag_that_is_no_candidate() {
    let dir = tempdir().unwrap();
    let commit = "-c user.name=t -c user.email=t@example.invalid commit --allow-empty -m x";
    for args in [
        "init",
        commit,
        "tag v3.8.2",
        "tag v3.9.0",
        "tag v3.9.11",
        "tag v3.10.1",
        "tag v3.11.0-rc1",
        "tag stable",
    ] {
        assert!(
            Command::new("git").current_dir(&dir).args(args.split(' ')).output().unwrap().status.success()
        );
    }
    let mut legs = script("nightly");
    legs.arg("--legs").env("ARGOCD_REPOSITORY", dir.path()).envs([("SHARDS", "1"), ("BACKENDS", "local")]);
    legs.assert().stdout("3.8.2 local 1/1\n3.9.11 local 1/1\n3.10.1 local 1/1\nmaster local 1/1\n");
}

#[test]
fn master_is_copied_out_of_upstream_s_image_and_only_whole() {
    let dir = tempdir().unwrap();
    let docker = r#"echo "$*" >>calls; case $1 in create) echo made ;; cp) echo "$PROGRAM" >"$3"; exit "$CODE" ;; esac"#;
    let path = crate::path_with(dir.path(), "docker", docker);
    for (program, code) in [("whole", 0), ("half", 1)] {
        let mut fetch = script("fetch-master");
        fetch.current_dir(&dir).env("PATH", &path).env("PROGRAM", program).env("CODE", code.to_string());
        fetch.arg("new/argocd").assert().code(code);
        assert_eq!(crate::all_text(&dir.path().join("new")), "whole\n");
    }
    let calls = "create --pull always quay.io/argoproj/argocd:latest\n\
                 cp made:/usr/local/bin/argocd new/argocd.made\nrm made\n";
    assert_eq!(fs::read_to_string(dir.path().join("calls")).unwrap(), calls.repeat(2));
}

#[test]
fn the_action_expands_nothing_and_writes_the_summary() {
    let dir = tempdir().unwrap();
    fs::copy(sample("history-stalled.jsonl"), dir.path().join("a $(b) *")).unwrap();
    let bin = Path::new(env!("CARGO_BIN_EXE_rollcheck")).parent().unwrap();
    let mut action = script("action");
    action.current_dir(&dir).env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
    action.envs([
        ("COMMAND", "check --strict\n 'a $(b) *'"),
        ("ROLLCHECK_OUT", "out"),
        ("GITHUB_STEP_SUMMARY", "summary"),
    ]);
    action.assert().code(1);
    assert!(fs::read_to_string(dir.path().join("summary")).unwrap().contains("1 violation"));
}

#[test]
fn a_night_plays_and_searches_each_leg_and_keeps_its_news() {
    let dir = tempdir().unwrap();
    let program = r#"echo "$1 ${ROLLCHECK_NODE_IMAGE:-none}" >>calls
        if [ "$1" = run ]; then mkdir -p "$9"; touch "$9/report.json"; [ "$3" = kind ]; fi"#;
    let mut night = script("nightly");
    night.current_dir(&dir).env("PATH", crate::path_with(dir.path(), "rollcheck", program));
    night.envs([("ROLLCHECK", "rollcheck"), ("ROLLCHECK_NODE_IMAGE", "node"), ("VERSIONS", "3.4.3")]);
    night.envs([("SHARDS", "1"), ("PROVE", "no")]).arg("out").assert().code(1);
    let calls = fs::read_to_string(dir.path().join("calls")).unwrap();
    assert_eq!(calls, "run none\nexplore none\nrun node\nreport node\n");
}
