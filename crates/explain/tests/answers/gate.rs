//! When a watch may say that a change has gone through.

use jiff::SignedDuration;
use rollcheck_explain::{Id, Outcome, Taken, Watch};
use rstest::rstest;
use serde_json::{Value, json};

use crate::dumps::*;

/// A watch of a set that is done with some earlier commit.
struct Scene(Watch, Value);

impl Scene {
    fn new(revision: Option<&str>) -> Self {
        let mut list = list("done");
        items(&mut list).retain(|item| item["metadata"]["name"] != "shop-staging");
        let set = item(&mut list, "ApplicationSet", "");
        set["spec"]["generators"][0]["list"]["elements"].as_array_mut().unwrap().remove(1);
        let status = &mut set["status"];
        status["resources"] = json!([]);
        status["applicationStatus"]
            .as_array_mut()
            .unwrap()
            .retain(|entry| entry["application"] != "shop-staging");
        let mut watch = Watch::new(taken(&list), revision);
        let now = taken(&list);
        items(&mut list).iter().for_each(|object| watch.put(object, now));
        Self(watch, list)
    }

    /// The application is compared with the commit that has this digit, and is in sync. With `synced`, that took a sync
    /// between those seconds.
    fn gets(&mut self, name: &str, digit: &str, synced: Option<(i64, i64)>) -> &mut Self {
        let (now, commit) = (taken(&self.1), json!(digit.repeat(40)));
        let app = item(&mut self.1, "Application", name);
        let (source, status) = (app["spec"]["source"].clone(), &mut app["status"]);
        (status["sync"]["revision"], status["reconciledAt"]) = (commit.clone(), json!(now));
        if let Some(times) = synced {
            let [began, ended] =
                <[i64; 2]>::from(times).map(|seconds| now + SignedDuration::from_secs(seconds));
            let entry =
                json!({"revision": commit, "source": source, "deployStartedAt": began, "deployedAt": ended});
            status["operationState"]["syncResult"]["revision"] = commit;
            status["history"].as_array_mut().unwrap().push(entry);
        }
        self.0.put(app, now);
        self
    }

    fn outcome(&mut self) -> Outcome {
        self.0.answer(question(Some("3.4.3"), Taken::At(taken(&self.1)))).unwrap().outcome()
    }
}

#[rstest]
fn it_opens_only_for_a_rollout_that_ends_in_order(#[values(None, Some("BBBBBBB"))] revision: Option<&str>) {
    let mut scene = Scene::new(revision);
    assert_eq!(scene.outcome(), Outcome::Undecided);
    assert_eq!(scene.gets("dev", "b", Some((1, 2))).outcome(), Outcome::Undecided);
    assert_eq!(scene.gets("prod", "b", Some((2, 3))).outcome(), Outcome::Fine);

    let mut scene = Scene::new(revision);
    assert_ne!(scene.gets("prod", "b", Some((1, 2))).outcome(), Outcome::Fine);
    assert_eq!(scene.gets("dev", "b", Some((3, 4))).outcome(), Outcome::StuckOrUnsafe);
}

#[test]
fn a_commit_that_does_not_touch_dev_may_go_to_prod_first() {
    let mut scene = Scene::new(Some("bbbbbbb"));
    assert_ne!(scene.gets("prod", "b", Some((1, 2))).outcome(), Outcome::Fine);
    assert_eq!(scene.gets("dev", "b", None).outcome(), Outcome::Fine);
}

#[test]
fn a_commit_counts_only_if_it_is_seen_to_follow() {
    let through = |first: &str, then: &str| {
        let mut scene = Scene::new(Some("bbbbbbb"));
        scene.gets("dev", first, None).gets("dev", then, None).gets("prod", then, None);
        scene
    };
    assert_eq!(through("b", "c").outcome(), Outcome::Fine);
    assert_eq!(through("d", "c").outcome(), Outcome::Undecided);
    assert_eq!(
        through("a", "b").gets("dev", "a", None).gets("prod", "a", None).outcome(),
        Outcome::Undecided
    );
}

#[test]
fn a_set_that_is_deleted_has_not_ended() {
    let mut scene = Scene::new(Some("bbbbbbb"));
    assert_eq!(scene.gets("dev", "b", Some((1, 2))).outcome(), Outcome::Undecided);
    let now = taken(&scene.1);
    for object in items(&mut scene.1.clone()) {
        let id = Id { name: object["metadata"]["name"].as_str().unwrap().into(), namespace: "argocd".into() };
        scene.0.remove(object["kind"].as_str().unwrap(), &id, now);
    }
    assert_eq!(scene.outcome(), Outcome::Undecided);
}

#[rstest]
#[case::dev_is_seen_not_to_need_it(true, Outcome::Fine)]
#[case::dev_skips_it(false, Outcome::Undecided)]
fn prod_may_have_a_commit_that_dev_never_synced_only_if_that_did_not_concern_dev(
    #[case] is_seen: bool,
    #[case] outcome: Outcome,
) {
    let mut scene = Scene::new(Some("bbbbbbb"));
    if is_seen {
        scene.gets("dev", "b", None);
    }
    scene.gets("prod", "b", Some((1, 2))).gets("dev", "c", Some((3, 4))).gets("prod", "c", Some((5, 6)));
    assert_eq!(scene.outcome(), outcome);
}

#[rstest]
#[case::by_head(r#""main""#, r#""HEAD""#)]
#[case::by_ssh("https://git.example.invalid/", "git@git.example.invalid:")]
#[case::never_compared(r#""revision""#, r#""none""#)]
fn an_application_that_follows_the_branch_is_not_left_out(#[case] from: &str, #[case] to: &str) {
    let mut scene = Scene::new(Some("bbbbbbb"));
    let mut plain: Value =
        item(&mut scene.1, "Application", "prod").to_string().replace(from, to).parse().unwrap();
    plain["metadata"] = json!({"name": "plain", "namespace": "argocd"});
    assert_eq!(scene.gets("dev", "b", Some((1, 2))).gets("prod", "b", Some((2, 3))).outcome(), Outcome::Fine);
    scene.0.put(&plain, taken(&scene.1));
    assert_eq!(scene.outcome(), Outcome::Undecided);
}

#[test]
fn a_change_of_health_is_no_rollout() {
    let mut scene = Scene::new(None);
    let now = taken(&scene.1) + SignedDuration::from_mins(1);
    for health in ["Progressing", "Healthy"] {
        let prod = item(&mut scene.1, "Application", "prod");
        prod["status"]["health"] = json!({"status": health, "lastTransitionTime": now});
        scene.0.put(prod, now);
    }
    assert_eq!(scene.outcome(), Outcome::Undecided);
}
