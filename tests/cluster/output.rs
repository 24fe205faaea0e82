//! The output directory of a run that is playing, or that is killed.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use predicates::str::contains;
use std::fs;
use std::process::Stdio;

use crate::{Private, all_text, leg, read_json, rollcheck};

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
    second.code(2).stderr(contains("another rollcheck is writing to out"));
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
