//! `known`, and what counts as known.

use predicates::str::contains;
use serde_json::Value;
use tempfile::tempdir;

use crate::{read_json, rollcheck, sample};

fn ids(args: &[&str]) -> Vec<String> {
    let output = rollcheck(".".as_ref()).args(["known", "--json"]).args(args).output().unwrap();
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json["format"], 1);
    json["faults"].as_array().unwrap().iter().map(|fault| fault["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_version_has_its_own_faults() {
    let has = |version: &str| ids(&["--argocd", version]).contains(&"template-change-ignored".to_owned());
    assert_eq!(["3.1.9", "3.4.3"].map(has), [false, true]);
    assert_eq!(ids(&["missing-crd-blocks-step"]), ["missing-crd-blocks-step"]);
}

#[test]
fn one_fault_is_explained_and_a_slip_gets_a_suggestion() {
    let known = |id: &str| rollcheck(".".as_ref()).args(["known", id]).assert();
    known("missing-crd-blocks-step")
        .success()
        .stdout(contains("issues/19771"))
        .stdout(contains("Install the CRD"));
    known("missing-crd-block-step").code(2).stderr(contains("did you mean `missing-crd-blocks-step`?"));
}

#[test]
fn another_cause_under_a_known_name_is_news_and_is_named() {
    let dir = tempdir().unwrap();
    for name in ["prune/rollout-prune-false", "mine"] {
        let text = std::fs::read_to_string(sample("history-stalled.jsonl")).unwrap();
        std::fs::write(dir.path().join("h.jsonl"), text.replace("health/missing-crd", name)).unwrap();
        let check = rollcheck(dir.path()).args(["check", "h.jsonl", "--out=out"]).assert();
        check.code(1).stdout(contains("issues/19771")).stdout(contains("Install the CRD"));
        let report = read_json(dir.path().join("out/report.json"));
        assert_eq!(report["results"][0]["violations"][0]["fault"], "missing-crd-blocks-step");
    }
}
