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

#[rstest]
#[case("Degraded", DAY, State::Unknown)]
#[case("Progressing", DAY, State::Unknown)]
#[case("Progressing", 200, State::Waiting)]
fn a_gate_does_not_hide_ill_health(#[case] health: &str, #[case] seconds: i64, #[case] state: State) {
    let mut list = later(list("waits-at-a-gate"), seconds);
    item(&mut list, "Application", "prod")["status"]["health"]["status"] = json!(health);
    assert_says(&list, state, &format!("shop-prod is {health}"));
}

#[test]
fn what_is_paused_does_not_excuse_a_hook() {
    let mut list = later(list("waits-for-a-hook"), DAY);
    item(&mut list, "Application", "dev")["status"]["health"]["status"] = json!("Suspended");
    assert_says(&list, State::Unknown, "waits for its hook");
}

#[rstest]
#[case::that_may_have_helped(1, 60, State::Moving)]
#[case::just_now(40, 3, State::Unknown)]
#[case::within_its_back_off(40, 60, State::Stuck)]
fn self_heals_that_never_help_are_not_moving(#[case] count: u64, #[case] seconds: i64, #[case] state: State) {
    let now = list("done")["taken"].take();
    let list = plain("done", "dev", |app| {
        app["spec"]["syncPolicy"] = json!({"automated": {"selfHeal": true}});
        let status = &mut app["status"];
        let sync =
            json!({"autoHealAttemptsCount": count, "resources": [{"kind": "Deployment", "name": "dev-web"}]});
        status["operationState"]["operation"] = json!({"initiatedBy": {"automated": true}, "sync": sync});
        status["operationState"]["syncResult"]["resources"][0]["message"] = json!("configured");
        (status["operationState"]["finishedAt"], status["reconciledAt"]) = (now.clone(), now);
        (status["sync"]["status"], status["resources"][0]["status"]) =
            (json!("OutOfSync"), json!("OutOfSync"));
    });
    assert_says(&later(list, seconds), state, "");
}

#[test]
fn a_list_s_element_without_an_application_is_not_done() {
    let mut list = later(list("done"), DAY);
    let generator = &mut item(&mut list, "ApplicationSet", "")["spec"]["generators"][0];
    generator["list"]["elements"].as_array_mut().unwrap().push(json!({"env": "qa"}));
    assert_says(&list, State::Unknown, "4 elements, and it has made 3");
    item(&mut list, "ApplicationSet", "")["spec"]["generators"][0]["selector"] =
        json!({"matchLabels": {"a": "b"}});
    assert_says(&list, State::Done, "");
}

#[rstest]
#[case("v2", State::Unknown, "follows main where its template says v2")]
#[case("main", State::Done, "")]
#[case("{{.revision}}", State::Done, "")]
fn create_only_keeps_a_new_revision_out(#[case] revision: &str, #[case] state: State, #[case] words: &str) {
    let mut list = list("done");
    let spec = &mut item(&mut list, "ApplicationSet", "")["spec"];
    spec["syncPolicy"] = json!({"applicationsSync": "create-only"});
    spec["template"]["spec"]["source"]["targetRevision"] = json!(revision);
    assert_says(&list, state, words);
}

#[rstest]
#[case::a_hook("Synced", json!({"kind": "Job", "name": "smoke", "hookType": "PostSync", "hookPhase": "Failed"}), "has not run since")]
#[case::a_hook_beside_the_change("Synced", json!({"kind": "Job", "name": "migrate", "hookType": "Sync", "hookPhase": "Failed"}), "has not run since")]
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

#[rstest]
#[case::a_range("web", "1.2.0", "1.10.100", State::Unknown, "has 1.10.100, though")]
#[case::a_tag("web", &format!("sha256:{:a<64}", ""), &format!("sha256:{:b<64}", ""), State::Unknown, "has bbbbbbb, though")]
#[case::another_chart("db", "1.2.0", "1.10.100", State::Done, "")]
fn prod_is_ahead_with_a_chart_too(
    #[case] chart: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] state: State,
    #[case] words: &str,
) {
    let mut list = prod_ahead();
    let commit =
        item(&mut list, "Application", "dev")["status"]["sync"]["revision"].as_str().unwrap().to_owned();
    replace(&mut list, &commit, old);
    replace(&mut list, &"b".repeat(40), new);
    replace(&mut list, r#""targetRevision":"main""#, r#""targetRevision":"*","chart":"web""#);
    replace(item(&mut list, "Application", "prod"), r#""chart":"web""#, &format!(r#""chart":"{chart}""#));
    assert_says(&list, state, words);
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
