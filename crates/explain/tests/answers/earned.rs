//! Good news takes evidence, and lasts only so long.

use jiff::SignedDuration;
use rollcheck_explain::{Outcome, State, Taken};
use rstest::rstest;
use serde_json::{Value, json};

use crate::dumps::*;

const HOUR: i64 = 3_600;

fn done_but(kind: &str, ending: &str, edit: impl FnOnce(&mut Value)) -> Value {
    let mut list = list("done");
    edit(item(&mut list, kind, ending));
    list
}

#[rstest]
#[case::a_gate("waits-at-a-gate", State::Waiting)]
#[case::a_confirmation("waits-to-confirm-a-prune", State::Waiting)]
#[case::a_sync_by_hand("waits-for-a-sync-by-hand", State::Waiting)]
#[case::a_workload("waits-for-a-workload", State::Unknown)]
#[case::a_hook("waits-for-a-hook", State::Unknown)]
#[case::a_controller("moving", State::Unknown)]
#[case::retries("waits-for-retries", State::Stuck)]
#[case::nothing("done", State::Done)]
fn a_day_later_only_what_waits_by_design_still_does(#[case] name: &str, #[case] state: State) {
    assert_says(&later(list(name), 24 * HOUR), state, if state == State::Done { "" } else { "24 h" });
}

#[rstest]
#[case::a_workload_in_a_file("waits-for-a-workload", Taken::By as fn(_) -> _, State::Waiting)]
#[case::a_workload_in_a_pipe("waits-for-a-workload", Taken::Lately as fn(_) -> _, State::Unknown)]
#[case::a_movement_in_a_file("moving", Taken::By as fn(_) -> _, State::Unknown)]
#[case::retries_are_not_blamed("waits-for-retries", Taken::Lately as fn(_) -> _, State::Unknown)]
fn an_old_dump_with_no_time(
    #[case] name: &str,
    #[case] when: fn(jiff::Timestamp) -> Taken,
    #[case] state: State,
) {
    let list = list(name);
    let asked = question(None, when(taken(&list) + SignedDuration::from_hours(24)));
    assert_eq!(ask_about(&[list.to_string()], asked).unwrap().rollouts[0].state(), state);
}

#[rstest]
#[case::an_application("Application", "argocd.argoproj.io/refresh")]
#[case::a_set("ApplicationSet", "argocd.argoproj.io/application-set-refresh")]
fn an_unanswered_refresh_is_not_done(#[case] kind: &str, #[case] annotation: &str) {
    let list = done_but(kind, "", |object| object["metadata"]["annotations"] = json!({annotation: "true"}));
    assert_says(&list, State::Moving, "has not answered");
    assert_says(&later(list, HOUR), State::Unknown, "has not answered");
}

#[rstest]
#[case::a_new_error("Application", "QuotaError", State::Stuck)]
#[case::a_new_warning("Application", "DriftWarning", State::Unknown)]
#[case::of_a_set("ApplicationSet", "InvalidRolloutConfig", State::Unknown)]
fn a_condition_that_we_do_not_know_is_quoted(#[case] kind: &str, #[case] name: &str, #[case] state: State) {
    let condition = json!([{"type": name, "status": "True", "message": "it is not allowed"}]);
    let list = done_but(kind, "", |object| object["status"]["conditions"] = condition);
    assert_says(&list, state, &format!("{name}: it is not allowed"));
}

fn ahead(name: &str, has_synced: bool) -> Value {
    done_but("Application", name, |app| {
        let status = &mut app["status"];
        (status["sync"]["revision"], status["reconciledAt"]) =
            (json!("b".repeat(40)), json!(taken(&list("done"))));
        if has_synced {
            status["operationState"]["syncResult"]["revision"] = json!("b".repeat(40));
        }
        app["metadata"]["resourceVersion"] = json!("99999999");
    })
}

#[test]
fn applications_on_one_branch_must_agree_on_the_commit() {
    assert_eq!(ask(&ahead("prod", true)).outcome(), Outcome::StuckOrUnsafe);
    assert_says(&ahead("prod", true), State::Unknown, "argocd app get argocd/shop-dev --refresh");
    for list in [ahead("dev", true), ahead("prod", false)] {
        assert_says(&list, State::Moving, "has seen bbbbbbb on the same branch");
        assert_eq!(ask(&later(list, HOUR)).outcome(), Outcome::Undecided);
    }
    let on_its_own_branch = ahead("prod", true).to_string();
    let mut list: Value = on_its_own_branch.parse().unwrap();
    let prod = item(&mut list, "Application", "prod");
    *prod = prod
        .to_string()
        .replace(r#""targetRevision":"main""#, r#""targetRevision":"release""#)
        .parse()
        .unwrap();
    assert_says(&list, State::Done, "");
}

#[test]
fn plain_applications_count_beside_a_set() {
    let mut list = list("done");
    let mut plain = item(&mut list, "Application", "dev").clone();
    plain["metadata"]["ownerReferences"] = Value::Null;
    for name in ["one", "two", "broken"] {
        plain["metadata"]["name"] = json!(name);
        items(&mut list).push(plain.clone());
    }
    assert_says(&list, State::Done, "3 applications are done: broken, one, two.");
    item(&mut list, "Application", "broken")["status"]["conditions"] = json!([{"type": "ComparisonError"}]);
    item(&mut list, "Application", "broken")["status"]["sync"]["status"] = json!("Unknown");
    assert_says(&list, State::Stuck, "2 applications are done: one, two.");
}

#[rstest]
#[case::two_files(false)]
#[case::one_after_the_other(true)]
fn two_clusters_stay_apart(#[case] is_joined: bool, #[values(false, true)] is_reversed: bool) {
    let mut texts = vec![list("source-error").to_string(), list("done").to_string()];
    texts.rotate_left(is_reversed.into());
    let texts = if is_joined { vec![texts.join("\n")] } else { texts };
    let answer = ask_about(&texts, question(None, Taken::At(taken(&list("done"))))).unwrap();
    let states = Vec::from_iter(answer.rollouts.iter().map(|rollout| rollout.state()));
    assert!(
        states.len() == 2 && states.contains(&State::Stuck) && states.contains(&State::Done),
        "{states:?}"
    );
}

#[test]
fn of_two_states_of_an_object_the_later_counts() {
    let mut broken =
        done_but("Application", "dev", |app| app["status"]["conditions"] = json!([{"type": "UnknownError"}]));
    item(&mut broken, "Application", "dev")["metadata"]["resourceVersion"] = json!("99999999");
    let answer =
        ask_about(&[broken.to_string(), list("done").to_string()], question(None, Taken::At(taken(&broken))));
    assert_eq!(
        Vec::from_iter(answer.unwrap().rollouts.iter().map(|rollout| rollout.state())),
        [State::Stuck]
    );
}

#[test]
fn a_full_stop_says_nothing_of_the_version() {
    let mut list = list("template-change-ignored");
    for entry in item(&mut list, "ApplicationSet", "")["status"]["applicationStatus"].as_array_mut().unwrap()
    {
        entry["message"] = json!("An older controller wrote this.");
    }
    assert_says(&list, State::Stuck, "template-change-ignored");
}

#[test]
fn the_version_comes_from_the_controller_s_deployment() {
    let mut list = list("sync-waits-for-deleted-child");
    list["argocd"] = Value::Null;
    assert_says(&list, State::Stuck, "sync-waits-for-deleted-child");
    items(&mut list).push(json!({
        "apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {"name": "x", "labels": {"app.kubernetes.io/name": "argocd-applicationset-controller"}},
        "spec": {"template": {"spec": {"containers": [{"image": "quay.io/argoproj/argocd:v3.4.3"}]}}},
    }));
    assert_says(&list, State::Unknown, "this version is not known to have it");
}

#[test]
fn the_output_of_the_printed_command_names_the_cause() {
    let mut list = later(list("waits-for-a-workload"), HOUR);
    assert_says(
        &list,
        State::Unknown,
        "kubectl get 'deployment.apps,event,persistentvolumeclaim,pod' '--namespace=shop' -o yaml",
    );
    let name = item(&mut list, "Application", "staging")["status"]["resources"][0]["name"]
        .as_str()
        .unwrap()
        .to_owned();
    let pod = |namespace: &str| {
        let owner = json!([{"kind": "ReplicaSet", "name": format!("{name}-abc")}]);
        json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": "pod", "namespace": namespace, "labels": {"pod-template-hash": "abc"}, "ownerReferences": owner},
            "status": {"containerStatuses": [{"name": "main", "state": {"waiting": {"reason": "ImagePullBackOff"}}}]},
        })
    };
    items(&mut list).push(pod("another"));
    assert_says(&list, State::Unknown, "kubectl get");
    items(&mut list).push(pod("shop"));
    assert_says(&list, State::Stuck, "cannot pull the image of its container main");
}

#[test]
fn a_parent_is_not_waited_for_by_itself_for_ever() {
    let mut list = list("sync-waits-for-deleted-child");
    let parent = item(&mut list, "Application", "parent");
    let awaited = parent["status"]["operationState"]["message"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap()
        .to_owned();
    (parent["metadata"]["name"], parent["status"]["health"]["status"]) =
        (json!(awaited), json!("Progressing"));
    assert_says(&list, State::Stuck, "waits for its own health");
}

#[rstest]
fn a_sync_that_never_ended_is_not_done(#[values("Running", "Terminating")] phase: &str) {
    let list = done_but("Application", "prod", |app| app["status"]["operationState"]["phase"] = json!(phase));
    assert_says(&list, State::Unknown, "");
}

#[rstest]
#[case::for_a_while(10, State::Moving, "")]
#[case::for_too_long(200, State::Stuck, "no sync removes")]
fn a_comparison_just_after_a_sync_may_lag_behind_it(
    #[case] seconds: i64,
    #[case] state: State,
    #[case] words: &str,
) {
    let mut list = later(list("waits-after-drift"), seconds);
    let status = &mut item(&mut list, "Application", "web")["status"];
    status["reconciledAt"] = status["operationState"]["finishedAt"].clone();
    assert_says(&list, state, words);
}

#[test]
fn a_held_hook_is_named_where_argo_cd_does_not_say_what_it_waits_for() {
    let mut list = list("held-hook-blocks-sync");
    item(&mut list, "Application", "web")["status"]["operationState"]["message"] =
        json!("one or more tasks are running");
    assert_says(&list, State::Stuck, "held-hook-blocks-sync");
}
