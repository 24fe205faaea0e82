//! `explain`, on a dump of a real rollout.

use std::path::Path;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::{printed, rollcheck};

const DUMP: &str = include_str!("../samples/dumps/missing-crd.yaml");
const DEV: usize = 1;
const SET: usize = 3;

fn items() -> Vec<Value> {
    serde_yaml::from_str::<Value>(DUMP).unwrap()["items"].as_array().unwrap().clone()
}

fn command(text: impl Into<String>) -> assert_cmd::Command {
    let mut command = rollcheck(Path::new("."));
    command.args(["explain", "-", "--at=2026-12-29T17:17:10Z"]).write_stdin(text.into());
    command
}

fn edited(edit: impl FnOnce(&mut Vec<Value>)) -> assert_cmd::Command {
    let mut items = items();
    edit(&mut items);
    command(json!({"kind": "List", "items": items}).to_string())
}

fn answer(mut command: assert_cmd::Command, code: i32) -> Value {
    printed(command.arg("--json"), code)["sets"][0].take()
}

/// As if the CRD had been there.
fn mend(items: &mut [Value]) {
    let status = &mut items[DEV]["status"];
    status["sync"]["status"] = json!("Synced");
    status["resources"].as_array_mut().unwrap().retain(|resource| resource["kind"] != "Widget");
    status["operationState"]["syncResult"]["resources"].as_array_mut().unwrap().truncate(1);
    status["operationState"]["phase"] = json!("Succeeded");
    items[SET]["status"]["applicationStatus"][0]["status"] = json!("Healthy");
}

#[test]
fn a_dump_gives_one_answer_however_it_was_saved() {
    let clean = answer(command(DUMP), 1);
    assert_eq!((&clean["state"], &clean["step"]), (&json!("stuck"), &json!(1)));
    assert_eq!(clean["blocking"][0]["application"], "shop-dev");
    assert_eq!(clean["blocking"][0]["fault"], "missing-crd-blocks-step");

    let documents = String::from_iter(
        items().iter().rev().map(|item| format!("# saved\n\n{}---\n", serde_yaml::to_string(item).unwrap())),
    );
    let list = json!({"kind": "List", "items": items()});
    for text in [
        format!("\u{feff}{}", DUMP.replace('\n', "\r\n")),
        format!("$ kubectl get -o yaml\n{DUMP}"),
        documents,
        format!("{list:#}"),
    ] {
        assert_eq!(answer(command(text), 1), clean);
    }
}

/// Makes dev's sync one that still runs.
fn go_on(items: &mut [Value], began: &str) {
    items[DEV]["operation"] = items[DEV]["status"]["operationState"]["operation"].clone();
    let state = &mut items[DEV]["status"]["operationState"];
    (state["phase"], state["startedAt"], state["finishedAt"]) = (json!("Running"), json!(began), Value::Null);
}

#[rstest::rstest]
#[case::no_retry(0, "moving", 0)]
#[case::some_retries(5, "moving", 0)]
#[case::endless_retries(-1, "stuck", 1)]
fn a_sync_that_lacks_a_kind_is_moving_if_it_will_end(
    #[case] limit: i64,
    #[case] state: &str,
    #[case] code: i32,
) {
    let dump = edited(|items| {
        items[DEV]["status"]["operationState"]["operation"]["retry"]["limit"] = json!(limit);
        go_on(items, "2026-12-29T17:16:55Z");
    });
    let set = answer(dump, code);
    assert_eq!(
        (&set["state"], &set["blocking"][0]["fault"]),
        (&json!(state), &json!("missing-crd-blocks-step"))
    );
}

#[rstest::rstest]
#[case::just_made("17:16:55", "job.batch/check created", false, 3, None)]
#[case::long_gone("17:10:00", "job.batch/check created", false, 1, Some("sync-waits-for-expired-hook"))]
#[case::seen_going("17:16:55", "Pending deletion", false, 1, Some("sync-waits-for-expired-hook"))]
#[case::beside_a_failure(
    "17:16:55",
    "job.batch/check created",
    true,
    1,
    Some("sync-waits-for-hook-it-deleted")
)]
fn a_missing_hook_is_blamed_only_on_evidence(
    #[case] began: &str,
    #[case] message: &str,
    #[case] has_failed: bool,
    #[case] code: i32,
    #[case] fault: Option<&str>,
) {
    let dump = edited(|items| {
        let began = format!("2026-12-29T{began}Z");
        go_on(items, &began);
        items[DEV]["metadata"]["creationTimestamp"] = json!(began);
        items[DEV]["status"]["health"]["lastTransitionTime"] = json!(began);
        let state = &mut items[DEV]["status"]["operationState"];
        state["message"] = json!("waiting for completion of hook batch/Job/check");
        let results = state["syncResult"]["resources"].as_array_mut().unwrap();
        results[1]["message"] = json!("it is invalid");
        results.truncate(1 + usize::from(has_failed));
        results.push(json!({
            "group": "batch", "kind": "Job", "namespace": "shop", "name": "check",
            "hookType": "Sync", "hookPhase": "Running", "message": message,
        }));
    });
    assert_eq!(answer(dump, code)["blocking"][0]["fault"], json!(fault));
}

#[test]
fn a_gate_waits_by_design() {
    let gated = edited(|items| {
        mend(items);
        items[SET]["spec"]["strategy"]["rollingSync"]["steps"][1]["maxUpdate"] = json!(0);
    });
    let set = answer(gated, 0);
    assert_eq!((&set["state"], &set["step"]), (&json!("waiting"), &json!(2)));
    assert!(
        set["blocking"][0]["fix"].as_str().unwrap().contains("argocd app sync argocd/shop-prod"),
        "{set}"
    );
}

#[test]
fn a_set_without_its_applications_is_unknown() {
    let set = answer(edited(|items| items.retain(|item| item["kind"] != "Application")), 3);
    assert_eq!((&set["state"], &set["blocking"][0]["fault"]), (&json!("unknown"), &Value::Null));
}

#[test]
fn a_set_that_has_no_status_of_its_steps_lacks_progressive_syncs() {
    let mut off = edited(|items| items[SET]["status"]["applicationStatus"] = json!([]));
    off.assert().code(1).stdout(contains("applicationsetcontroller.enable.progressive.syncs"));
}

#[test]
fn values_and_logins_are_never_printed() {
    let mut broken = edited(|items| {
        let url = "https://robot:hunter2@git.example.invalid/shop.git";
        let source = &mut items[DEV]["spec"]["source"];
        (source["repoURL"], source["helm"]) = (json!(url), json!({"values": "db:\n  password: swordfish\n"}));
        items[DEV]["status"]["sync"]["comparedTo"]["source"] = source.clone();
        let message = format!("cannot render {url}: bad value swordfish \u{1b}[2J");
        items[DEV]["status"]["sync"]["status"] = json!("Unknown");
        items[DEV]["status"]["conditions"] = json!([{"type": "ComparisonError", "message": message}]);
    });
    let said = String::from_utf8(broken.output().unwrap().stdout).unwrap();
    assert!(said.contains("cannot render"), "{said}");
    assert!(!["hunter2", "swordfish", "\u{1b}"].iter().any(|secret| said.contains(secret)), "{said}");
}

#[test]
fn bad_input_is_named() {
    command("kind: Application\nspec: [").assert().code(2).stderr(contains("standard input:"));
    command("kind: ConfigMap").assert().code(2).stderr(contains("no ApplicationSet or Application"));
    command(DUMP).arg("--set=other").assert().code(2).stderr(contains("only: shop-web"));
}
