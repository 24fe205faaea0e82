//! Pins the answer for each real dump, and tries edits of those.

mod damage;
mod dumps;
mod earned;
mod fixes;
mod gate;
mod hidden;
mod set_errors;

use dumps::*;
use rollcheck_core::faults::FaultId;
use rollcheck_explain::{Finding, Outcome, State};
use rollcheck_scenario::fixture::Fixture;
use rstest::rstest;
use serde_json::{Value, json};

fn pin(name: &str, text: &str) {
    insta::with_settings!({snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn each_dump_keeps_its_answer() {
    for name in names() {
        let answer = answer(&name);
        pin(&name, &format!("{}\n\n{:#}", answer.to_text(UNWRAPPED), answer.to_json()));
    }
}

#[test]
fn each_fault_that_shows_in_a_dump_has_one_that_names_it() {
    for fault in FaultId::ALL.iter().filter(|fault| fault.in_dump().function().is_some()) {
        let id = fault.to_string();
        let names_it = |finding: &Finding| match &finding.fault {
            Some(named) => *named == id,
            None => {
                finding.state == State::Unknown
                    && finding.message.contains(&format!("this is the fault {id}"))
            }
        };
        assert!(answer(&id).rollouts.iter().flat_map(|rollout| &rollout.findings).any(names_it), "{id}");
    }
}

#[test]
fn each_reproduction_is_a_fixture_with_none_of_the_dump_s_names() {
    let written = names().filter_map(|name| Some((answer(&name).to_fixture(|_| None)?, name)));
    let written = Vec::from_iter(written);
    for (text, name) in &written {
        Fixture::parse(name, name, text).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(!text.contains("shop"), "{text}");
    }
    let (text, _) = written.iter().find(|(_, name)| name == "sync-inherits-last-result").unwrap();
    pin("reproduction", text);
}

fn application(list: &mut Value) -> &mut Value {
    item(list, "Application", "")
}

fn with_config_map(mut list: Value, metadata: Value, data: Value) -> Value {
    let config_map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data});
    list["items"].as_array_mut().unwrap().push(config_map);
    list
}

/// The sync began at 09:31:29.
#[rstest]
#[case::of_an_earlier_sync("09:31:25", State::Waiting, "argocd app confirm-deletion argocd/shop-web")]
#[case::of_this_sync("09:31:50", State::Moving, "is syncing")]
fn an_approval_counts_by_its_time(#[case] time: &str, #[case] state: State, #[case] words: &str) {
    let mut list = list("waits-to-confirm-again");
    let annotations = &mut application(&mut list)["metadata"]["annotations"];
    annotations["argocd.argoproj.io/deletion-approved"] = json!(format!("2026-12-31T{time}Z"));
    assert_says(&list, state, words);
}

#[rstest]
#[case::unconfirmed("3.4.3", None, State::Waiting, "confirm-deletion")]
#[case::confirmed_before_the_deletion(
    "3.4.3",
    Some("2020-01-01T00:00:00Z"),
    State::Waiting,
    "confirm-deletion"
)]
#[case::confirmed("3.4.3", Some("2030-01-01T00:00:00Z"), State::Moving, "is being deleted")]
#[case::before_the_option_existed("3.3.6", None, State::Moving, "is being deleted")]
fn an_application_s_own_option_asks_to_confirm_its_deletion(
    #[case] argocd: &str,
    #[case] approved: Option<&str>,
    #[case] state: State,
    #[case] words: &str,
) {
    let mut list = list("waits-to-confirm-an-application");
    list["argocd"] = json!(argocd);
    let application = application(&mut list);
    application["metadata"]["annotations"] = json!({"argocd.argoproj.io/deletion-approved": approved});
    // Without Argo CD's own flag, only the option tells.
    application["status"]["resources"][0]["requiresDeletionConfirmation"] = json!(false);
    assert_says(&list, state, words);
}

#[rstest]
#[case::inherited("prod", State::Waiting, "is held by a sync window")]
#[case::for_other_projects("dev", State::Moving, "has opened")]
fn argocd_cm_says_whose_windows_are_global(#[case] tier: &str, #[case] state: State, #[case] words: &str) {
    let setting = format!("- {{projectName: shop-global, labelSelector: {{matchLabels: {{tier: {tier}}}}}}}");
    let metadata = json!({"name": "argocd-cm", "namespace": "argocd"});
    let list =
        with_config_map(list("window-of-another-project"), metadata, json!({"globalProjects": setting}));
    assert_says(&list, state, words);
}

/// The application has `Prune=false`.
#[rstest]
#[case::inherited("3.4.3", "", State::Stuck, "kept-resource-blocks-step")]
#[case::overridden("3.4.3", "Prune=true", State::Waiting, "argocd/shop-dev --prune")]
#[case::before_the_option_existed("3.3.6", "", State::Waiting, "argocd/shop-dev --prune")]
#[case::the_resource_s("3.3.6", "Prune=false", State::Stuck, "kept-resource-blocks-step")]
fn a_resource_s_prune_option_overrides_its_application_s(
    #[case] argocd: &str,
    #[case] option: &str,
    #[case] state: State,
    #[case] words: &str,
) {
    let metadata = json!({"name": "dev-old", "annotations": {"argocd.argoproj.io/sync-options": option}});
    let mut list = with_config_map(list("kept-resource-blocks-step"), metadata, json!({}));
    list["argocd"] = json!(argocd);
    assert_says(&list, state, words);
}

#[test]
fn ignored_health_is_not_guessed_from_a_healthy_application() {
    let mut list = list("ignored-health-blocks-wave");
    items(&mut list).retain(|item| item["kind"] != "Deployment");
    assert_says(&list, State::Waiting, "kubectl get");
    assert_says(&later(list, 3_600), State::Unknown, "kubectl get");
}

#[test]
fn a_hydrator_s_application_is_done_until_its_source_is_edited() {
    let mut list = list("done-with-a-hydrator");
    assert_says(&list, State::Done, "Done");
    application(&mut list)["spec"]["sourceHydrator"]["syncSource"]["path"] = json!("prod");
    assert_says(&list, State::Moving, "about to be compared");
}

#[test]
fn a_fault_is_not_named_for_a_version_that_lacks_it() {
    let mut list = list("sync-waits-for-deleted-child");
    list["argocd"] = json!("3.4.3");
    assert_says(&list, State::Unknown, "this version is not known to have it");
}

#[rstest]
#[case("done", Outcome::Fine)]
#[case("waits-at-a-gate", Outcome::Fine)]
#[case("window-of-another-project", Outcome::Undecided)]
#[case("step-ahead", Outcome::StuckOrUnsafe)]
#[case("drift-not-repaired", Outcome::StuckOrUnsafe)]
#[case::watched_and_not_ended("automated-spins-status", Outcome::Undecided)]
fn the_outcome_is_that_of_the_gravest_state(#[case] name: &str, #[case] outcome: Outcome) {
    assert_eq!(answer(name).outcome(), outcome);
}
