//! `known`, and what counts as known.

use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};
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
fn a_fault_is_named_under_any_fixture_s_name() {
    let dir = tempdir().unwrap();
    for (name, code) in [("prune/rollout-prune-false", 0), ("mine", 1)] {
        let text = std::fs::read_to_string(sample("history-stalled.jsonl")).unwrap();
        std::fs::write(dir.path().join("h.jsonl"), text.replace("health/missing-crd", name)).unwrap();
        let check = rollcheck(dir.path()).args(["check", "h.jsonl", "--out=out"]).assert();
        check.code(code).stdout(contains("issues/19771")).stdout(contains("Install the CRD"));
        let report = read_json(dir.path().join("out/report.json"));
        assert_eq!(report["results"][0]["violations"][0]["fault"], "missing-crd-blocks-step");
    }
}

/// What `check` makes of a kept recording, which must be as expected.
fn checked(name: &str) -> Value {
    let dir = tempdir().unwrap();
    let kept = format!("{}/crates/core/tests/histories/{name}.jsonl.gz", env!("CARGO_MANIFEST_DIR"));
    let history = std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(kept).unwrap()));
    std::fs::write(dir.path().join("h.jsonl"), history.unwrap()).unwrap();
    rollcheck(dir.path()).args(["check", "h.jsonl", "--out=out"]).assert().success();
    read_json(dir.path().join("out/report.json"))["results"][0].take()
}

#[rstest]
#[case("change-drift.automated.3.4.7", Some("drift-not-repaired"))]
#[case("change-drift.automated.3.5.1", Some("drift-not-repaired"))]
#[case("rollout-idle-while-waiting.automated.3.4.7", None)]
#[case("deletion-reverse.3.4.7", None)]
#[case("hooks-commit-during-post-sync.3.4.7", None)]
#[case("hooks-commit-during-post-sync.master", Some("self-heal-takes-commit-without-hooks"))]
#[case("windows-auto-sync-after-the-window.3.5.1", None)]
#[case("windows-auto-sync-after-the-window.master", Some("generate-paths-forgets-commit-under-window"))]
#[case("auto-sync-drift-after-unrelated-commit.3.5.1", Some("unrelated-commit-repairs-drift"))]
#[case("auto-sync-drift-after-unrelated-commit.master", None)]
#[case("change-full-sync-after-selective.3.5.1", Some("full-sync-inherits-selection"))]
#[case("change-full-sync-after-selective.master", None)]
#[case("revision-later-step-refreshed-first.master", Some("later-step-refreshed-first"))]
fn the_newest_releases_and_master_go_as_the_register_says(#[case] name: &str, #[case] fault: Option<&str>) {
    let result = checked(name);
    assert_eq!(result["violations"][0]["fault"].as_str(), fault);
    assert_eq!(result["held_to"], json!(name.ends_with("master").then_some("3.5.1")));
}

#[rstest]
#[case("app-of-apps-child-half-applied.3.4.3", "deliberate", "intent")]
#[case("app-of-apps-delete-parent-mid-sync.3.4.3", "deliberate", "intent")]
#[case("format-1.revision-overtakes.3.4.3", "unreported", "intent")]
#[case("change-drift.plain.3.4.3", "reported", "documented")]
#[case("change-template-only.3.4.3", "acknowledged", "documented")]
fn a_result_has_each_standing_and_cites_the_docs_only_for_a_promise(
    #[case] name: &str,
    #[case] standing: &str,
    #[case] basis: &str,
) {
    let result = checked(name);
    let violation = &result["violations"][0];
    assert_eq!(result["standings"][violation["fault"].as_str().unwrap()], standing);
    assert_eq!(violation["basis"], basis);
}

#[test]
fn what_is_by_design_says_what_to_do_and_is_counted_apart() {
    let run = |args: &[&str]| rollcheck(".".as_ref()).args(args).assert().success();
    run(&["known", "--argocd=3.4.3"])
        .stdout(contains("broken-source-shows-healthy (deliberate)"))
        .stdout(contains("shows as Healthy. This is by design. Go by the sync status"))
        .stdout(contains("\n44 faults, ").and(contains("and 11 more by design")));
    run(&["known", "hook-runs-on-stale-health"])
        .stdout(contains("What to do: Set `ARGOCD_SYNC_WAVE_DELAY`").and(contains("none is known").not()));
    run(&["known", "--json", "missing-crd-blocks-step"]).stdout(contains(r#""standing": "deliberate""#));
    rollcheck(".".as_ref())
        .arg("check")
        .arg(sample("history-stalled.jsonl"))
        .assert()
        .stdout(contains("violation").and(contains("deliberate, so by design")))
        .stdout(contains("Faults shown: 0 acknowledged, 0 reported, 0 unreported. By design: 1."));
}
