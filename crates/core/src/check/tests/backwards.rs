use rstest::rstest;

use super::scene::{Scene, by, by_rollout, config, manifest, synced};
use crate::history::{Request, Rule};

fn at_b() -> Scene {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").deliver("prod");
    scene
}

#[test]
fn a_sync_may_not_put_an_older_commit_back() {
    let judgement = at_b().sync_at("prod", by_rollout(), "A").deliver("prod").finish();
    judgement.assert_breaks(Rule::Backwards, "prod");
    assert!(judgement.violations[0].message.contains("had commit B"));
}

#[test]
fn a_stall_after_going_back_says_so() {
    let mut scene = Scene::second_commit();
    scene.deliver("dev").sync("prod").sync_at("prod", by_rollout(), "A");
    let judgement = scene.compare("prod", "OutOfSync", "Healthy").finish();
    assert!(
        judgement
            .violations
            .iter()
            .any(|violation| violation.message.contains("applied commit B, went back")),
        "{judgement:#?}"
    );
}

#[rstest]
#[case::rollback(&["app", "rollback", "prod"], true)]
#[case::named_revision(&["app", "sync", "prod", "--revision=A"], true)]
#[case::plain_sync(&["app", "sync", "prod"], false)]
fn a_person_may_ask_for_it(#[case] command: &[&str], #[case] is_asked: bool) {
    let request = Request { pinned: true, ..by("ann") };
    let judgement = at_b().command(command).sync_at("prod", request, "A").deliver("prod").finish();
    if is_asked { judgement.assert_passes() } else { judgement.assert_breaks(Rule::Backwards, "prod") }
}

/// A, B and then C, after which the live object has the content that it had with A.
fn content_returns(third: &str) -> Scene {
    let (mut scene, key) = (Scene::lone(), config("app"));
    for (commit, text, content) in [("A", "A", "first"), ("B", "B", "second"), ("C", third, "first")] {
        if commit != "A" {
            scene.commit_file(commit, "app/config.yaml", manifest(&key, text)).compare(
                "app",
                "OutOfSync",
                "Healthy",
            );
        }
        scene.start("app", by("admin")).write_with(&key, |object| object.digest = content.into());
        scene.report("app", "Succeeded", &[synced(&key)]).healthy("app");
    }
    scene
}

#[test]
fn old_content_is_old_whatever_revision_the_sync_reports() {
    content_returns("C").finish().assert_breaks(Rule::Backwards, "app");
}

#[test]
fn a_revert_may_bring_old_content_back() {
    content_returns("A").finish().assert_passes();
}
