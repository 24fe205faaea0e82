//! However a run ends, it leaves no process and no private directory.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rstest::rstest;

use crate::{Private, read_json};

/// The processes that work in a directory under `dir`, as those of a cluster do.
pub fn processes_in(dir: &Path) -> Vec<String> {
    let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let inside =
        all.filter(|process| fs::read_link(process.join("cwd")).is_ok_and(|cwd| cwd.starts_with(dir)));
    inside.filter_map(|process| fs::read_to_string(process.join("comm")).ok()).collect()
}

#[rstest]
#[case::ctrl_c(Signal::SIGINT, Some(3))]
#[case::terminated(Signal::SIGTERM, Some(3))]
#[case::hung_up(Signal::SIGHUP, Some(3))]
#[case::killed(Signal::SIGKILL, None)]
fn a_signal_mid_fixture_leaves_nothing(#[case] signal: Signal, #[case] exit: Option<i32>) {
    let place = Private::new();
    let (dir, private) = (&place.dir, place.temporary());
    // A test that runs under `nohup` would pass on its deafness to SIGHUP.
    let mut run = place.through(&["env", "--default-signal=HUP"]);
    run.args(["run", "rollout/in-order"]);
    let mut run = run.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().starts_with("running")), "no fixture began");
    assert!(processes_in(&private).len() >= 7);

    kill(Pid::from_raw(run.id().try_into().unwrap()), signal).unwrap();
    assert_eq!(run.wait().unwrap().code(), exit);
    let deadline = Instant::now() + Duration::from_secs(60);
    while !processes_in(&private).is_empty() || fs::read_dir(&private).unwrap().next().is_some() {
        assert!(Instant::now() < deadline, "left behind: {:?}", processes_in(&private));
        std::thread::yield_now();
    }
    if exit.is_some() {
        assert_eq!(
            read_json(dir.path().join("rollcheck-out/report.json"))["results"][0]["verdict"],
            "inconclusive"
        );
    }
}
