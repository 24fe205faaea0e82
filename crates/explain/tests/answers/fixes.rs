//! A fix touches what it names, on the cluster that has the trouble, and shows none of the user's values.

use rollcheck_explain::State;
use rstest::rstest;
use serde_json::{Value, json};

use crate::dumps::*;

const OWN: &str = "https://kubernetes.default.svc";
const OTHER: &str = "https://prod.example.invalid";

#[rstest]
#[case("Deployment", "field is immutable", OWN, "kubectl delete deployment/web")]
#[case("Deployment", "field is immutable", OTHER, "kubectl '--context=CONTEXT' delete deployment/web")]
#[case("Service", "field is immutable", OWN, "lose its address")]
#[case("Service", "spec.clusterIPs[0]: may not change once set", OWN, "lose its address")]
#[case("Deployment", "admission webhook denied the request: use an immutable tag", OWN, "meet that policy")]
#[case("Secret", "field is immutable", OWN, "would destroy data")]
#[case("Service", "The order in patch list", OWN, "--replace '--resource=:Service:web'")]
fn a_fix_says_what_it_destroys_and_where(
    #[case] kind: &str,
    #[case] message: &str,
    #[case] cluster: &str,
    #[case] words: &str,
) {
    let list = plain("done", "prod", |app| {
        let result = json!({"kind": kind, "name": "web", "status": "SyncFailed", "message": message});
        app["status"]["operationState"]["phase"] = json!("Failed");
        app["status"]["operationState"]["syncResult"]["resources"] = json!([result]);
        replace(app, OWN, cluster);
    });
    assert_says(&list, State::Stuck, words);
}

#[test]
fn a_token_in_a_repository_s_url_is_not_printed() {
    let list = plain("done", "prod", |app| {
        app["status"]["conditions"] =
            json!([{"type": "InvalidSpecError", "message": "application repo x is not permitted"}]);
        replace(app, "shop.git", "shop.git?token=hunter2");
    });
    assert_says(&list, State::Stuck, "add-source shop 'https://git.example.invalid/shop.git*'");
}

fn deployment(name: &str, spec: Value, status: Value) -> Value {
    let annotations =
        json!({"argocd.argoproj.io/tracking-id": format!("shop-prod:apps/Deployment:shop/{name}")});
    let metadata = json!({"name": name, "namespace": "shop", "annotations": annotations});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec, "status": status})
}

/// Its Deployment may not make its pods.
fn refused() -> Value {
    let mut list =
        later(plain("done", "prod", |app| app["status"]["health"]["status"] = json!("Degraded")), 3_600);
    let status = json!({"conditions": [{"type": "ReplicaFailure", "status": "True"}]});
    items(&mut list).push(deployment("prod-web", json!({"replicas": 1}), status));
    list
}

#[test]
fn a_namesake_on_another_cluster_is_not_blamed() {
    let mut list = refused();
    let mut other = list["items"][1].clone();
    other["metadata"] = json!({"name": "shop-remote", "namespace": "argocd"});
    replace(&mut other, OWN, OTHER);
    items(&mut list).push(other);
    assert_eq!(
        Vec::from_iter(ask(&list).rollouts.iter().map(|rollout| rollout.state())),
        [State::Stuck, State::Unknown]
    );
}

#[test]
fn what_is_paused_does_not_hide_what_fails() {
    let mut list = refused();
    let paused = json!({"group": "apps", "kind": "Deployment", "namespace": "shop", "name": "paused", "status": "Synced"});
    list["items"][1]["status"]["resources"].as_array_mut().unwrap().push(paused);
    items(&mut list).push(deployment("paused", json!({"paused": true}), json!({})));
    assert_says(&list, State::Stuck, "may not make its pods");
}

/// Its Deployment has been rolling out for some seconds, and has a pod with this status.
fn rolling_out(seconds: i64, status: Value) -> Value {
    let mut list =
        later(plain("done", "prod", |app| app["status"]["health"]["status"] = json!("Progressing")), seconds);
    let owner = json!([{"kind": "ReplicaSet", "name": "prod-web-abc"}]);
    let metadata = json!({"name": "pod", "namespace": "shop", "labels": {"pod-template-hash": "abc"}, "ownerReferences": owner});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "status": status});
    items(&mut list).extend([deployment("prod-web", json!({"replicas": 1}), json!({})), pod]);
    list
}

#[test]
fn a_pod_that_has_been_replaced_is_not_blamed() {
    assert_says(
        &rolling_out(150, json!({"phase": "Failed", "reason": "Evicted"})),
        State::Waiting,
        "has not finished",
    );
}

#[rstest]
#[case("pull QPS exceeded", 5, State::Waiting)]
#[case("pull QPS exceeded", 200, State::Stuck)]
#[case("not found", 5, State::Stuck)]
fn a_busy_registry_is_given_time(#[case] message: &str, #[case] seconds: i64, #[case] state: State) {
    let container =
        json!({"name": "main", "state": {"waiting": {"reason": "ErrImagePull", "message": message}}});
    assert_says(&rolling_out(seconds, json!({"containerStatuses": [container]})), state, "cannot pull");
}
