//! A search on a real cluster.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::{Private, read_json};

#[test]
fn an_interrupted_search_keeps_its_finding_which_is_news_only_where_it_is_not_known() {
    let private = Private::new();
    let dir = private.dir.path();
    std::fs::write(dir.join("none.yaml"), "format: 1\nversions: [3.4.3]\nfixtures: {}\n").unwrap();
    let mut search = private.command();
    search.args(["explore", "--seed=125", "--runs=1", "--expectations=none.yaml"]);
    let mut search = search.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(search.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().starts_with("Scenario 1 breaks progress (new)")));
    kill(Pid::from_raw(search.id().try_into().unwrap()), Signal::SIGINT).unwrap();
    assert_eq!(search.wait().unwrap().code(), Some(1));

    let tally = read_json(dir.join("rollcheck-out/exploration.json"));
    assert_eq!((&tally["format"], &tally["interrupted"]), (&1.into(), &true.into()));
    let fixture = tally["findings"][0]["fixture"].as_str().unwrap();
    let replay = private.command().args(["run", fixture, "--out=replay"]).output().unwrap();
    assert_eq!(read_json(dir.join("replay/report.json"))["results"][0]["verdict"], "violation", "{replay:?}");
}

#[test]
fn a_known_fault_is_shrunk_and_confirmed_and_exits_0() {
    let private = Private::new();
    let search = private.command().args(["explore", "--seed=125", "--runs=1"]).output().unwrap();
    assert_eq!(search.status.code(), Some(0), "{search:?}");

    let tally = read_json(private.dir.path().join("rollcheck-out/exploration.json"));
    let finding = &tally["findings"][0];
    assert_eq!(finding["known_as"], "health/missing-crd", "{tally}");
    assert_eq!([&finding["applications"], &finding["steps"], &finding["confirmed"]], [2, 1, 5], "{tally}");
}
