//! Bad news that good news could hide.

use jiff::SignedDuration;
use rollcheck_explain::{Outcome, Question, State, Taken};
use rstest::rstest;
use serde_json::{Value, json};

use crate::dumps::*;

const DAY: i64 = 86_400;

fn parent(name: &str, kind: &str, children: &[&str]) -> Value {
    let child = |name| json!({"group": "argoproj.io", "kind": kind, "namespace": "argocd", "name": name, "status": "Synced"});
    let mut list = plain("done", "dev", |app| {
        app["metadata"] = json!({"name": name, "namespace": "argocd"});
        app["status"]["resources"] = children.iter().map(child).collect();
    });
    list["items"][1].take()
}

#[rstest]
#[case::a_broken_set("source-error", Outcome::StuckOrUnsafe)]
#[case::a_sound_one("done", Outcome::Fine)]
fn a_parent_answers_for_all_below_it(#[case] name: &str, #[case] outcome: Outcome) {
    let mut list = list(name);
    let set = item(&mut list, "ApplicationSet", "")["metadata"]["name"].as_str().unwrap().to_owned();
    items(&mut list)
        .extend([parent("root", "Application", &["team"]), parent("team", "ApplicationSet", &[&set])]);
    let ask = |list: &Value| {
        ask_about(
            &[list.to_string()],
            Question { set: Some("root"), ..question(None, Taken::At(taken(list))) },
        )
        .unwrap()
    };
    let root = ask(&list).rollouts.into_iter().find(|rollout| rollout.id.name == "root").unwrap();
    assert_eq!((ask(&list).outcome(), root.state() == State::Done), (outcome, outcome == Outcome::Fine));
    items(&mut list).retain(|item| !item["metadata"]["name"].as_str().unwrap().starts_with("shop-"));
    assert_eq!(ask(&list).outcome(), Outcome::Undecided);
}

#[test]
fn a_missing_kind_is_not_done_where_it_holds_no_step() {
    assert_says(&later(plain("missing-crd-blocks-step", "dev", |_| {}), 60), State::Stuck, "Install the CRD");
}

#[test]
fn a_gate_does_not_hide_degraded_health() {
    let mut list = later(list("waits-at-a-gate"), DAY);
    item(&mut list, "Application", "prod")["status"]["health"]["status"] = json!("Degraded");
    assert_says(&list, State::Unknown, "shop-prod is Degraded");
}

#[rstest]
#[case::a_hook("Synced", json!({"kind": "Job", "name": "smoke", "hookType": "PostSync", "hookPhase": "Failed"}), "has not run since")]
#[case::a_resource("OutOfSync", json!({"kind": "Service", "name": "web", "status": "SyncFailed"}), "has failed to sync")]
fn a_later_commit_does_not_hide_a_failed_sync(
    #[case] sync: &str,
    #[case] result: Value,
    #[case] words: &str,
) {
    let list = plain("done", "prod", |app| {
        let status = &mut app["status"];
        (status["sync"]["revision"], status["sync"]["status"]) = (json!("b".repeat(40)), json!(sync));
        status["resources"][0]["status"] = json!(sync);
        status["operationState"]["phase"] = json!("Failed");
        status["operationState"]["syncResult"]["resources"] = json!([result]);
    });
    assert_says(&list, State::Unknown, words);
}

#[test]
fn a_routine_comparison_does_not_make_an_old_deletion_move() {
    let mut list = later(
        plain("done", "prod", |app| {
            app["metadata"]["deletionTimestamp"] = app["status"]["reconciledAt"].clone()
        }),
        DAY,
    );
    list["items"][1]["status"]["reconciledAt"] = json!(taken(&list));
    assert_says(&list, State::Unknown, "is being deleted");
}

#[test]
fn a_set_without_its_applications_is_not_done() {
    let mut list = list("done");
    let mut set = item(&mut list, "ApplicationSet", "").take();
    (set["spec"]["strategy"], set["status"]["resources"], set["status"]["applicationStatus"]) =
        Default::default();
    list["items"] = json!([set]);
    assert_says(&list, State::Unknown, "The dump has no applications");
}

/// Prod has synced a commit at which the others have not looked.
fn prod_ahead() -> Value {
    let mut list = list("done");
    let (commit, status) = (json!("b".repeat(40)), &mut item(&mut list, "Application", "prod")["status"]);
    (status["sync"]["revision"], status["operationState"]["syncResult"]["revision"]) =
        (commit.clone(), commit);
    list
}

#[rstest]
#[case::plainly("", "")]
#[case::by_head(r#""main""#, r#""HEAD""#)]
#[case::by_ssh("https://git.example.invalid/", "git@git.example.invalid:")]
fn prod_is_ahead_however_it_spells_its_source_and_whoever_looked_last(#[case] from: &str, #[case] to: &str) {
    let mut list = prod_ahead();
    replace(item(&mut list, "Application", "prod"), from, to);
    item(&mut list, "Application", "dev")["status"]["reconciledAt"] = json!(taken(&list));
    assert_eq!(ask(&list).outcome(), Outcome::StuckOrUnsafe);
}

#[test]
fn head_is_another_branch_if_those_on_main_have_looked_since() {
    let mut list = later(prod_ahead(), DAY);
    replace(item(&mut list, "Application", "prod"), r#""main""#, r#""HEAD""#);
    for name in ["dev", "staging"] {
        item(&mut list, "Application", name)["status"]["reconciledAt"] =
            json!(taken(&list) - SignedDuration::from_secs(9));
    }
    assert_says(&list, State::Done, "");
}

#[test]
fn a_parent_s_children_must_agree_on_the_commit() {
    let mut list = later(prod_ahead(), DAY);
    items(&mut list).retain(|item| item["kind"] != "ApplicationSet");
    items(&mut list).iter_mut().for_each(|item| item["metadata"]["ownerReferences"] = Value::Null);
    items(&mut list).push(parent("root", "Application", &["shop-dev", "shop-prod"]));
    assert_says(&list, State::Unknown, "on the same branch");
}

#[rstest]
#[case::not_yet_made("nosuch", 0, State::Unknown, "argocd proj create nosuch")]
#[case::never_made("nosuch", 60, State::Stuck, "argocd proj create nosuch")]
#[case::made_since("shop", 0, State::Moving, "about to learn")]
fn a_missing_project_is_not_moving_however_new(
    #[case] project: &str,
    #[case] seconds: i64,
    #[case] state: State,
    #[case] words: &str,
) {
    let now = list("done")["taken"].take();
    let message = format!("Application referencing project {project} which does not exist");
    let list = plain("done", "dev", |app| {
        (app["metadata"]["creationTimestamp"], app["spec"]["project"]) = (now.clone(), json!(project));
        app["status"] = json!({"conditions": [{"type": "InvalidSpecError", "message": message, "lastTransitionTime": now}]});
    });
    assert_says(&later(list, seconds), state, words);
}
