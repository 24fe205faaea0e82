//! `up`, `down`, `doctor` and `run --keep`, on the local backend.

use std::fs;

use predicates::str::contains;

use crate::lifecycle::processes_in;
use crate::{Private, read_json};

/// Runs the line of `directions` that ends with `ending`, as a user would paste it.
pub fn paste(directions: &str, ending: &str) -> String {
    let line = directions.lines().find(|line| line.ends_with(ending)).unwrap();
    let output = std::process::Command::new("sh").args(["-c", line]).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_kept_cluster_serves_runs_and_holds_what_failed_until_down() {
    let private = Private::new();
    let succeed = |args: &[&str]| {
        let output =
            assert_cmd::Command::from(private.command()).args(args).assert().success().get_output().clone();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let directions = succeed(&["up"]);
    let processes = processes_in(&private.temporary()).len();
    assert_eq!(succeed(&["up"]), directions.split_inclusive('\n').take(6).collect::<String>());

    let said = succeed(&["run", "health/missing-crd", "health/missing-crd-not-skipped", "--keep"]);
    assert!(said.contains("Using the kept cluster") && !said.contains("Starting"), "{said}");
    let results = &read_json(private.dir.path().join("rollcheck-out/report.json"))["results"];
    let [failed, passed] = [0, 1].map(|index| results[index]["id"].as_str().unwrap());
    let applications = paste(&directions, " app list");
    assert!(
        applications.contains(&format!("{failed}-prod")) && !applications.contains(passed),
        "{applications}"
    );
    assert!(processes >= 7 && succeed(&["doctor"]).contains("Up until `rollcheck down`"));

    assert!(succeed(&["down"]).contains("Took down Argo CD 3.4.3 on local"));
    assert_eq!(processes_in(&private.temporary()), [""; 0]);
    assert_eq!(fs::read_dir(private.temporary()).unwrap().count(), 0);
    assert!(succeed(&["down"]).contains("No cluster is up"));
}

#[test]
fn up_passes_on_why_a_cluster_cannot_start() {
    let private = Private::new();
    let mut up = assert_cmd::Command::from(private.command());
    up.args(["up", "--argocd-binary", "absent"]).assert().code(2).stderr(contains("absent as Argo CD"));
}
