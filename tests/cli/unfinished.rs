//! Runs that do not end, and output that cannot or must not be written.

use std::fs;
use std::process::Stdio;

use predicates::str::contains;
use rstest::rstest;
use tempfile::tempdir;

use crate::{Private, leg, read_json, rollcheck, sample};

#[test]
fn a_killed_rerun_shows_no_earlier_pass() {
    let private = Private::new();
    let dir = private.dir.path();
    for out in ["earlier", "out"] {
        leg(dir, out, "history-in-order.jsonl", ("", ""));
    }
    let mut run = private
        .command()
        .args(["run", "rollout/in-order", "--out=out"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !fs::read_to_string(dir.join("out/junit.xml")).unwrap().contains("are missing") {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();

    let report = read_json(dir.join("out/report.json"));
    assert_eq!((&report["complete"], &report["planned"]), (&false.into(), &1.into()));
    assert!(fs::read_to_string(dir.join("out/summary.md")).unwrap().contains("unfinished"));
    assert!(!dir.join("out/index.html").exists());
    let missing = || contains("missing: rollout/in-order on 3.4.3");
    rollcheck(dir).args(["report", "out", "--out=all"]).assert().code(3).stdout(missing());
    rollcheck(dir).args(["compare", "earlier", "out"]).assert().code(3).stderr(missing());
    rollcheck(dir).args(["report", "out", "earlier", "--out=all"]).assert().success();
}

#[test]
fn a_merge_names_the_shard_that_it_lacks() {
    let dir = tempdir().unwrap();
    for (index, history) in [(1, "history-in-order.jsonl"), (2, "history-stalled.jsonl")] {
        leg(dir.path(), &index.to_string(), history, ("", ""));
        let path = dir.path().join(format!("{index}/report.json"));
        let mut report = read_json(&path);
        report["shards"] =
            serde_json::json!([{"on": "3.4.3 local", "work": "w", "count": 2, "index": index}]);
        fs::write(path, report.to_string()).unwrap();
    }
    let merge = |args: &[&str]| rollcheck(dir.path()).arg("report").args(args).assert();
    merge(&["1", "--out=half"]).code(3).stdout(contains("shards are missing: 2/2"));
    merge(&["half", "2", "--out=whole"]).success();
}

#[rstest]
fn a_stranger_s_file_is_not_overwritten(
    #[values("index.html", "report.json", "summary.md", "junit.xml")] name: &str,
) {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join(name), "ours").unwrap();
    let (history, report) = (sample("history-in-order.jsonl"), sample("report.json"));
    for args in [
        ["run", "core"],
        ["explore", "--runs=1"],
        ["check", history.to_str().unwrap()],
        ["report", report.to_str().unwrap()],
    ] {
        rollcheck(dir.path())
            .args(args)
            .arg("--out=.")
            .assert()
            .code(2)
            .stderr(contains("not written by rollcheck"));
        assert_eq!(crate::all_text(dir.path()), "ours");
    }
}

#[test]
fn bad_input_leaves_the_earlier_report_as_it_was() {
    let dir = tempdir().unwrap();
    leg(dir.path(), "out", "history-in-order.jsonl", ("", ""));
    let read =
        || ["report.json", "index.html"].map(|name| fs::read(dir.path().join("out").join(name)).unwrap());
    let before = read();
    rollcheck(dir.path()).args(["run", "--argocd-binary=absent", "--out=out"]).assert().code(2);
    assert_eq!(read(), before);
}

#[test]
fn standard_output_that_takes_nothing_exits_3() {
    let output = crate::command(".".as_ref())
        .arg("list")
        .stdout(fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3));
}
