//! What `new` writes, and `run --controller reference`.

use predicates::str::contains;
use tempfile::tempdir;

use crate::{read_json, rollcheck};

#[test]
fn a_new_fixture_passes_and_overwrites_nothing() {
    let dir = tempdir().unwrap();
    rollcheck(dir.path()).args(["new", "ours/v1.2"]).assert().success();
    rollcheck(dir.path()).args(["new", "ours/v1.2.yaml"]).assert().code(2).stderr(contains("exists"));
    rollcheck(dir.path()).args(["run", "ours/v1.2.yaml"]).assert().success().stdout(contains("1 pass"));
}

#[test]
fn the_reference_passes_what_argo_cd_fails() {
    let dir = tempdir().unwrap();
    let selection = ["change/template-only", "health/missing-crd", "prune/cli-prune-false"];
    rollcheck(dir.path()).args(["run", "--controller=reference"]).args(selection).assert().success();
    let report = read_json(dir.path().join("rollcheck-out/report.json"));
    let results = report["results"].as_array().unwrap();
    assert_eq!(
        results.iter().map(|result| &result["verdict"]).collect::<Vec<_>>(),
        ["pass", "pass", "skipped"]
    );
    assert!(results.iter().all(|result| result["controller"] == "reference"));
}
