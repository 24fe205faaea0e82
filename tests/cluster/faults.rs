//! Parts of the cluster, and the output directory, fail under a run.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rstest::rstest;
use serde_json::Value;

use crate::lifecycle::processes_in;
use crate::{Private, read_json};

const SLOW: &str = include_str!("../../fixtures/rollout/in-order.yaml");
const QUICK: &str = include_str!("../../fixtures/hooks/skip.yaml");
const WITHIN_FIVE_MINUTES: &[&str] = &["timeout", "--signal=KILL", "300"];
const PARTS: [&str; 4] = ["etcd", "kube-apiserver", "repo-server", "valkey"];

fn result(dir: &Path, fixture: &str) -> Value {
    let report = read_json(dir.join("rollcheck-out/report.json"));
    report["results"].as_array().unwrap().iter().find(|result| result["fixture"] == fixture).unwrap().clone()
}

fn await_midway(private: &Private, run: &mut Child, fixture: &str) {
    let history = private.dir.path().join("rollcheck-out/3.4.3-local").join(fixture).join("history.jsonl");
    while !fs::read_to_string(&history).is_ok_and(|text| text.contains("Progressing")) {
        assert!(run.try_wait().unwrap().is_none(), "the fixture {fixture} was never played");
        std::thread::park_timeout(std::time::Duration::from_millis(20));
    }
}

pub fn strike(private: &Private, part: &str, signal: Signal) {
    let mut dirs = fs::read_dir(private.temporary()).unwrap().map(|entry| entry.unwrap().path());
    let cluster = dirs.find(|dir| dir.join("pids").exists()).unwrap();
    let pid = fs::read_to_string(cluster.join("pids").join(part)).unwrap().parse().unwrap();
    kill(Pid::from_raw(pid), signal).unwrap();
}

#[test]
fn every_fixture_on_a_cluster_that_fails_learns_why() {
    let private = Private::new();
    let (dir, names) = (private.dir.path(), ["one", "two", "later"]);
    for (name, text) in names.into_iter().zip([SLOW, SLOW, QUICK]) {
        fs::write(dir.join(name), text).unwrap();
    }
    let mut run = private.through(WITHIN_FIVE_MINUTES);
    let mut run = run
        .args(["run", "--jobs=2"])
        .args(names)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    names[..2].iter().for_each(|name| await_midway(&private, &mut run, name));
    strike(&private, "valkey", Signal::SIGKILL);

    assert_eq!(run.wait().unwrap().code(), Some(3));
    let [one, two, later] = names.map(|name| result(dir, name));
    assert!([one, two].iter().all(|result| result["reason"].as_str().unwrap().starts_with("valkey failed")));
    assert_eq!(later["verdict"], "pass");
}

/// One run, in which each part fails under a fixture that is named after it.
#[rstest]
#[case::killed(Signal::SIGKILL, "SIGKILL")]
#[case::frozen(Signal::SIGSTOP, "frozen")]
fn a_part_that_fails_is_named_and_spoils_no_other_fixture(#[case] signal: Signal, #[case] cause: &str) {
    let private = Private::new();
    let (dir, mut run) = (private.dir.path(), private.through(WITHIN_FIVE_MINUTES));
    run.args(["run", "--jobs=1"]).stdout(Stdio::null()).stderr(Stdio::null());
    for name in [&["first"], &PARTS[..], &["last"]].concat() {
        fs::write(dir.join(format!("{name}.yaml")), if PARTS.contains(&name) { SLOW } else { QUICK })
            .unwrap();
        run.arg(format!("{name}.yaml"));
    }
    let mut run = run.spawn().unwrap();

    for part in PARTS {
        await_midway(&private, &mut run, part);
        strike(&private, part, signal);
    }

    assert_eq!(run.wait().unwrap().code(), Some(3));
    for part in PARTS {
        let result = result(dir, part);
        let reason = result["reason"].as_str().unwrap_or_default();
        assert!(
            result["verdict"] == "error" && reason.starts_with(part) && reason.contains(cause),
            "{result}"
        );
    }
    assert_eq!(["first", "last"].map(|name| result(dir, name)["verdict"].clone()), ["pass", "pass"]);
    assert_eq!(processes_in(&private.temporary()), [""; 0]);
}

#[test]
fn a_full_disk_is_an_error_for_what_it_hits_and_for_nothing_else() {
    let private = Private::new();
    let dir = private.dir.path();
    for (name, file) in
        [("history", "history.jsonl"), ("logs", "application-controller.log"), ("spared", "unused")]
    {
        let evidence = dir.join("rollcheck-out/3.4.3-local").join(name);
        fs::create_dir_all(&evidence).unwrap();
        std::os::unix::fs::symlink("/dev/full", evidence.join(file)).unwrap();
        fs::write(dir.join(format!("{name}.yaml")), QUICK).unwrap();
    }
    let mut run = assert_cmd::Command::from(private.command());
    run.args(["run", "history.yaml", "logs.yaml", "spared.yaml"]).assert().code(3);

    for result in ["history", "logs"].map(|name| result(dir, name)) {
        assert!(
            result["verdict"] == "error" && result["reason"].as_str().unwrap().contains("No space"),
            "{result}"
        );
    }
    assert_eq!(result(dir, "spared")["verdict"], "pass");
}
