//! Runs that do not end, and output that cannot or must not be written.

use std::fs;

use predicates::str::contains;
use rstest::rstest;
use tempfile::tempdir;

use crate::{leg, read_json, rollcheck, sample};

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

#[test]
fn an_output_directory_that_takes_no_files_is_named_before_a_cluster_starts() {
    // Unlike a mode, this stops root too.
    let mut run = assert_cmd::Command::from(crate::command("/".as_ref()));
    run.args(["run", "--out=/proc/self"])
        .assert()
        .code(3)
        .stdout("")
        .stderr(contains("cannot write to /proc/self"));
}
