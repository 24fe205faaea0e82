//! What is news and what is not, on histories of 3.4.7, 3.5.1, master, and 3.5.1 with one line made wrong.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use rstest::rstest;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{read_json, rollcheck};

/// Changes a history's lines, of which the first is the header.
type Edit = Box<dyn Fn(&mut Vec<Value>)>;

fn header(key: &'static str, value: &'static str) -> Edit {
    Box::new(move |lines| lines[0][key] = json!(value))
}

/// Puts another event in place of the run's end.
fn last(event: Value) -> Edit {
    Box::new(move |lines| {
        let last = lines.last_mut().unwrap().as_object_mut().unwrap();
        last.retain(|key, _| key == "t" || key == "n");
        last.extend(event.as_object().unwrap().clone());
    })
}

fn ending(ending: Value) -> Edit {
    last(json!({"event": "end", "ending": ending}))
}

fn deadline() -> Edit {
    ending(json!({"how": "deadline", "step": "wait"}))
}

fn own_fixture() -> Vec<Edit> {
    vec![header("origin", "fixtures/mine.yaml"), header("digest", "edited")]
}

/// Checks an edited recording, and leaves the report in `out`.
fn check(dir: &Path, name: &str, edits: &[Edit], out: &str, more: &[&str]) -> Assert {
    let path = format!("{}/tests/samples/format-2/history-{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = fs::read_to_string(path).unwrap();
    let mut lines = Vec::from_iter(text.lines().map(|line| serde_json::from_str(line).unwrap()));
    edits.iter().for_each(|edit| edit(&mut lines));
    fs::write(dir.join("history.jsonl"), String::from_iter(lines.iter().map(|line| format!("{line}\n"))))
        .unwrap();
    rollcheck(dir).args(["check", "history.jsonl", "--out", out]).args(more).assert()
}

#[rstest]
#[case::a_known_fault("drift", vec![], 0, "progress (known)", "known-violation")]
#[case::known_from_another_fixture(
    "drift", vec![header("fixture", "restarts/application-controller")],
    0, "showed drift-not-repaired, which is known from other fixtures", "known-violation"
)]
#[case::a_fault_that_the_version_should_not_have(
    "drift", vec![header("argocd", "2.12.3")], 1, "2.12.3 is not known to have `drift-not-repaired`.", "violation"
)]
#[case::a_fixture_of_one_s_own("drift", vec![header("fixture", "mine")], 1, "in this fixture", "violation")]
#[case::one_s_own_under_a_bundled_name(
    "drift", own_fixture().into_iter().chain([header("fixture", "rollout/in-order")]).collect(),
    1, "in this fixture", "violation"
)]
#[case::another_controller("drift", vec![header("controller", "reference")], 1, "should pass", "violation")]
#[case::a_step_fails_after_a_violation("deletes-unconfirmed", vec![], 1, "would not patch", "violation")]
#[case::a_known_fault_and_then_a_deadline("drift", vec![deadline()], 3, "time ran out", "cut-short")]
#[case::a_stray_fault_that_does_not_explain_the_rest(
    "sync-drops-change", vec![header("fixture", "rollout/in-order")], 3, "never reached its point", "cut-short"
)]
#[case::a_known_fault_that_does("sync-drops-change", vec![], 0, "hooks (known)", "known-violation")]
#[case::a_sync_fails("sync-fails", vec![], 1, "Failed to normalize target resources", "rests-short")]
#[case::options_are_lost("drops-sync-options", vec![], 1, "Argo CD says of dev: namespaces", "rests-short")]
#[case::a_bundle_s_copy_rests_short(
    "drops-sync-options",
    vec![header("origin", "copy.yaml"), Box::new(|lines: &mut Vec<Value>| {
        let text = include_str!("../../fixtures/rollout/sync-options.yaml");
        lines[0]["digest"] = json!(rollcheck_core::argocd::digest_of_text(text));
    }) as Edit],
    1, "rests short", "rests-short"
)]
#[case::one_s_own_rests_short("sync-fails", own_fixture(), 3, "never reached", "inconclusive")]
#[case::the_reference_rests_short(
    "drops-sync-options", vec![header("controller", "reference")], 3, "not all could be decided", "inconclusive"
)]
#[case::the_older_version_stalls_too(
    "sync-fails", vec![header("fixture", "health/missing-crd")], 3, "never reached", "inconclusive"
)]
#[case::the_older_version_cannot_play_it(
    "sync-fails", vec![header("fixture", "deletion/delete-confirm"), header("argocd", "2.14.0")],
    3, "never reached", "inconclusive"
)]
#[case::a_deadline("sync-fails", vec![deadline()], 3, "time ran out", "inconclusive")]
#[case::a_lost_watch(
    "sync-fails", vec![last(json!({"event": "gap", "stream": "applications", "cause": "410 Gone"}))],
    3, "lost events", "inconclusive"
)]
#[case::a_dead_part("sync-fails", vec![ending(json!({"how": "failed", "cause": "etcd failed"}))], 3, "etcd", "error")]
#[case::an_outage(
    "sync-fails",
    vec![Box::new(|lines: &mut Vec<Value>| {
        let view = lines.iter_mut().rfind(|line| line["event"] == "application").unwrap();
        view["conditions"] = json!(["ComparisonError: rpc error: code = Unavailable"]);
    }) as Edit],
    3, "could not reach", "inconclusive"
)]
fn only_what_is_worse_exits_1(
    #[case] name: &str,
    #[case] edits: Vec<Edit>,
    #[case] code: i32,
    #[case] says: &str,
    #[case] junit_type: &str,
) {
    let dir = tempdir().unwrap();
    check(dir.path(), name, &edits, "out", &[]).code(code).stdout(contains(says));
    // The stored report says the same.
    rollcheck(dir.path()).args(["report", "out", "--out", "again"]).assert().code(code);
    let junit = fs::read_to_string(dir.path().join("again/junit.xml")).unwrap();
    assert!(junit.contains(&format!("type=\"{junit_type}\"")), "{junit}");
}

#[test]
fn a_fault_that_has_gone_fails_only_under_strict() {
    let dir = tempdir().unwrap();
    // Master's fix, as if it were picked onto a release that has the fault.
    let branch = [header("argocd", "3.5.1")];
    let note = "the known fault `unrelated-commit-repairs-drift` showed in 0 of 1.";
    check(dir.path(), "fault-gone", &branch, "out", &[])
        .code(0)
        .stdout(contains("Gone from").and(contains(note)));
    check(dir.path(), "fault-gone", &branch, "strict", &["--strict"]).code(1);
    rollcheck(dir.path()).args(["report", "out", "--out", "again", "--strict"]).assert().code(1);
    assert!(!fs::read_to_string(dir.path().join("out/junit.xml")).unwrap().contains("<failure"));
}

#[rstest]
#[case::cut_short(vec![deadline()], false)]
#[case::at_rest_early(vec![ending(json!({"how": "unreached", "state": "more"}))], false)]
#[case::played_to_its_end(vec![ending(json!({"how": "finished"}))], true)]
fn a_run_that_ends_early_does_not_show_that_a_fault_has_gone(
    #[case] mut edits: Vec<Edit>,
    #[case] has_gone: bool,
) {
    let dir = tempdir().unwrap();
    edits.push(Box::new(|lines| {
        (lines[0]["fixture"], lines[0]["variant"]) = (json!("health/missing-crd"), json!(null))
    }));
    check(dir.path(), "drift", &edits, "out", &[]);
    let result = &read_json(dir.path().join("out/report.json"))["results"][0];
    assert_eq!((&result["verdict"], result["gone"].is_array()), (&json!("violation"), has_gone), "{result}");
}

#[test]
fn an_upgrade_that_rests_short_is_newly_broken_and_one_cut_short_fixes_nothing() {
    let dir = tempdir().unwrap();
    check(dir.path(), "sync-drops-change", &[], "old", &[]);
    check(dir.path(), "sync-fails", &[], "new", &[]);
    check(dir.path(), "sync-drops-change", &[deadline()], "slow", &[]);
    let compare = |other| rollcheck(dir.path()).args(["compare", "old", other]).assert();
    compare("new").code(1).stdout(contains("breaks hooks -> rests short"));
    compare("slow").code(3);
    rollcheck(dir.path()).args(["learn", "slow", "--expectations=own.yaml"]).assert().code(2);
}

#[test]
fn a_result_that_rested_short_makes_a_bug_report() {
    let dir = tempdir().unwrap();
    check(dir.path(), "sync-fails", &[], "out", &[]);
    let log = |time: &str, words: &str| {
        let history = fs::read_to_string(dir.path().join("history.jsonl")).unwrap();
        let header: Value = serde_json::from_str(history.lines().next().unwrap()).unwrap();
        let started: jiff::Timestamp = header["started"].as_str().unwrap().parse().unwrap();
        let time = started + time.parse::<jiff::SignedDuration>().unwrap();
        format!(
            "{}\n",
            json!({"msg": format!("{words} of {}", header["id"].as_str().unwrap()), "time": time})
        )
    };
    fs::write(dir.path().join("application-controller.log"), log("0s", "birth") + &log("14s", "failure"))
        .unwrap();
    rollcheck(dir.path()).args(["bundle", "history.jsonl", "--out=repro"]).assert().success();
    let issue = fs::read_to_string(dir.path().join("repro/issue.md")).unwrap();
    assert!(issue.lines().next().unwrap().contains("Failed to normalize target resources"), "{issue}");
    for words in ["Argo CD came to rest", "This never happens", "Step 7 should come to an end", "failure of"]
    {
        assert!(issue.contains(words), "{words} is not in {issue}");
    }
    assert!(!issue.contains("did not decide") && !issue.contains("birth of"), "{issue}");
}
