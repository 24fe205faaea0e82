//! An output directory that another run is using, or that holds the user's own files.

use std::fs;

use predicates::str::contains;
use rstest::rstest;
use tempfile::tempdir;

use crate::{all_text, command, leg, rollcheck, sample};

const BUSY: &str = "another rollcheck is writing to out";

#[test]
fn every_command_is_refused_while_another_writes_and_none_once_that_is_killed() {
    let dir = tempdir().unwrap();
    leg(dir.path(), "out", "history-in-order.jsonl", ("", ""));
    let before = all_text(&dir.path().join("out"));
    let pipe = dir.path().join("pipe");
    assert_cmd::Command::new("mkfifo").arg(&pipe).assert().success();
    let mut first = command(dir.path()).args(["check", "pipe", "--out=out"]).spawn().unwrap();
    // This returns once `check` reads its input, and `check` lasts for as long as it stays open.
    let _input = fs::File::create(pipe).unwrap();

    for args in [
        "run core",
        "rehearse .",
        "explore --runs=1",
        "bisect rollout/in-order --good=3.1.9 --bad=3.4.3",
        "check edited.jsonl",
        "report out",
        "bundle edited.jsonl",
    ] {
        rollcheck(dir.path()).args(args.split(' ')).arg("--out=out").assert().code(2).stderr(contains(BUSY));
        assert_eq!(all_text(&dir.path().join("out")), before, "{args}");
    }
    first.kill().unwrap();
    first.wait().unwrap();
    rollcheck(dir.path()).args(["report", "out", "--out=out"]).assert().success();
}

#[rstest]
#[case("report a", "history.jsonl")]
#[case("report a", "repo-server.log")]
#[case("check a/3.4.3-local/rollout/in-order", "repo-server.log")]
fn a_copy_of_evidence_spares_a_stranger_s_file(#[case] args: &str, #[case] name: &str) {
    let dir = tempdir().unwrap();
    leg(dir.path(), "a", "history-in-order.jsonl", ("", ""));
    let [source, target] = ["a", "out"].map(|run| dir.path().join(run).join("3.4.3-local/rollout/in-order"));
    fs::write(source.join("repo-server.log"), "a log").unwrap();
    fs::create_dir_all(&target).unwrap();
    fs::write(target.join(name), "ours").unwrap();
    let copy = || rollcheck(dir.path()).args(args.split(' ')).arg("--out=out").assert();
    copy().code(2).stderr(contains("not written by rollcheck"));
    assert_eq!(all_text(&target), "ours");

    fs::remove_file(target.join(name)).unwrap();
    copy().success();
    copy().success();
    assert_eq!(all_text(&target.join("repo-server.log")), "a log");
}

#[test]
fn notes_about_rollcheck_and_links_are_not_taken_for_a_report() {
    let dir = tempdir().unwrap();
    let (notes, link) = (dir.path().join("summary.md"), dir.path().join("junit.xml"));
    let check =
        || rollcheck(dir.path()).arg("check").arg(sample("history-in-order.jsonl")).arg("--out=.").assert();
    fs::write(&notes, "# rollcheck, and what we found").unwrap();
    check().code(2).stderr(contains("summary.md was not written by rollcheck"));
    fs::remove_file(notes).unwrap();
    std::os::unix::fs::symlink("elsewhere", &link).unwrap();
    check().code(2).stderr(contains("junit.xml was not written by rollcheck"));
    assert!(link.is_symlink());
}
