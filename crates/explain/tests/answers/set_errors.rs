//! A set's error is never good news, and is `stuck` only if the set's next try will not end it.

use jiff::SignedDuration;
use rollcheck_explain::State;
use rstest::rstest;
use serde_json::{Value, json};

use crate::dumps::*;

const NOT_FOUND: &str = "error generating params from git: failed to list refs: repository not found";
const TIMEOUT: &str = "error generating params from git: dial tcp 10.0.0.1:443: i/o timeout";

/// The set reads its applications' repository, and got the error a minute before they were last compared.
fn with_error(message: &str) -> Value {
    let mut list = list("done");
    let url = item(&mut list, "Application", "dev")["spec"]["source"]["repoURL"].clone();
    let at = taken(&list) - SignedDuration::from_secs(60);
    let set = item(&mut list, "ApplicationSet", "");
    set["spec"]["generators"] = json!([{"git": {"repoURL": url}}]);
    set["status"]["conditions"] = json!([{"type": "ErrorOccurred", "status": "True", "reason": "ApplicationGenerationFromParamsError", "message": message, "lastTransitionTime": at}]);
    list
}

#[rstest]
#[case::git_is_back(NOT_FOUND, "has been compared with that repository since")]
#[case::an_outage(TIMEOUT, "tries again by itself")]
#[case::a_new_project("application references project shop which does not exist", "exists by now")]
#[case::one_that_a_generator_missed(
    r#"error getting project shop: AppProject.argoproj.io "shop" not found"#,
    "exists by now"
)]
fn an_error_that_may_be_over_is_stuck_once_it_outlasts_a_try(#[case] message: &str, #[case] words: &str) {
    assert_says(&with_error(message), State::Unknown, words);
    assert_says(&later(with_error(message), 300), State::Stuck, "The set has an error");
}

#[rstest]
#[case::a_revision("error generating params from git: unable to resolve 'nosuch' to a commit SHA")]
#[case::a_project("application references project sho which does not exist")]
fn any_other_is_stuck_at_once(#[case] message: &str) {
    assert_says(&with_error(message), State::Stuck, "Mend what it names");
}

#[rstest]
#[case::not_found(NOT_FOUND, State::Stuck, "argocd repo add")]
#[case::an_outage(TIMEOUT, State::Unknown, "That may pass")]
fn another_repository_shows_nothing(#[case] message: &str, #[case] state: State, #[case] words: &str) {
    let mut list = with_error(message);
    item(&mut list, "ApplicationSet", "")["spec"]["generators"][0]["git"]["repoURL"] =
        json!("https://git.example.invalid/other.git");
    assert_says(&list, state, words);
}

#[test]
fn a_comparison_from_before_the_error_shows_nothing() {
    let mut list = later(with_error(NOT_FOUND), 10);
    item(&mut list, "ApplicationSet", "")["status"]["conditions"][0]["lastTransitionTime"] =
        json!(taken(&list));
    assert_says(&list, State::Stuck, "repository not found");
}

/// Releases differ in the reason that they give to the second condition.
#[rstest]
fn a_lost_refresh_may_hide_an_error(#[values("RefreshApplicationError", "ErrorOccurred")] reason: &str) {
    let mut list = list("done");
    let condition = |kind, status, reason| json!({"type": kind, "status": status, "reason": reason, "message": "has been modified"});
    item(&mut list, "ApplicationSet", "")["status"]["conditions"] = json!([
        condition("ErrorOccurred", "True", "RefreshApplicationError"),
        condition("ResourcesUpToDate", "False", reason),
    ]);
    assert_says(&list, State::Unknown, "hides any other error that it has: has been modified");
}

#[test]
fn only_a_generator_s_error_is_laid_to_the_repository() {
    let mut list = later(with_error(r#"failed calling webhook "a.example.com": connection refused"#), 300);
    item(&mut list, "ApplicationSet", "")["status"]["conditions"][0]["reason"] =
        json!("UpdateApplicationError");
    assert_says(&list, State::Stuck, "Get that webhook's service running");
}

#[test]
fn a_name_with_the_word_template_is_no_bad_element() {
    let mut list = list("bad-element-stops-rollout");
    let message = "ApplicationSet shop-web contains applications with duplicate name: shop-template";
    let conditions = item(&mut list, "ApplicationSet", "")["status"]["conditions"].as_array_mut().unwrap();
    conditions.iter_mut().for_each(|condition| condition["message"] = json!(message));
    assert_says(&list, State::Stuck, "The set has an error");
}
