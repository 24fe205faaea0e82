//! An output directory that another run is using, or that holds the user's own files.

use std::fs;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use predicates::str::contains;
use rstest::rstest;
use tempfile::tempdir;

use crate::{Private, all_text, command, leg, read_json, rollcheck, sample};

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

#[test]
fn a_run_keeps_its_directory_while_it_plays() {
    let private = Private::new();
    let dir = private.dir.path();
    let mut run = private.command();
    run.args(["run", "rollout/in-order", "--out=out"]).stdout(Stdio::null()).stderr(Stdio::null());
    let mut run = run.spawn().unwrap();
    while !dir.join("out/report.json").exists() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    let pid = Pid::from_raw(run.id().try_into().unwrap());
    kill(pid, Signal::SIGSTOP).unwrap();
    let second = rollcheck(dir).args(["report", "out", "--out=out"]).assert();
    run.kill().unwrap();
    run.wait().unwrap();
    second.code(2).stderr(contains(BUSY));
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
fn an_attempt_spares_a_stranger_s_file() {
    let private = Private::new();
    let out = private.dir.path().join("rollcheck-out");
    let target = out.join("3.4.3-local/rollout/in-order");
    fs::create_dir_all(&target).unwrap();
    fs::write(target.join("history.jsonl"), "ours").unwrap();
    assert_cmd::Command::from(private.command()).args(["run", "rollout/in-order"]).assert().code(3);
    let reason = read_json(out.join("report.json"))["results"][0]["reason"].to_string();
    assert!(reason.contains("not written by rollcheck"), "{reason}");
    assert_eq!(all_text(&target), "ours");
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
