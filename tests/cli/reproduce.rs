//! A bundle's `reproduce`, on repositories and clusters that are not its own to spoil.

use std::fs;

use predicates::str::contains;
use rstest::rstest;
use tempfile::tempdir;

use crate::common::bundle::{STEPS, assert_refused, git, pack, reproduce};

const RESTART: &str = "  - restart: application-controller\n";

#[rstest]
#[case("repo", "refs/heads/main")]
#[case("repo", "refs/tags/v1")]
#[case("repo", "refs/notes/commits")]
#[case("repo-values", "refs/heads/other")]
fn a_repository_with_any_ref_is_refused(#[case] repository: &str, #[case] name: &str) {
    let dir = tempdir().unwrap();
    pack(dir.path(), STEPS);
    for args in ["init -q", "commit -q --allow-empty -m ours", &format!("push -q {repository} HEAD:{name}")] {
        git(dir.path(), args);
    }
    assert_refused(dir.path(), "", "is not empty");
}

#[test]
fn what_cannot_be_read_is_refused() {
    let dir = tempdir().unwrap();
    pack(dir.path(), STEPS);
    for (call, says) in [
        ("api-versions", "what it serves"),
        ("get*", "whether Namespace/"),
        ("*argocd-cm*", "argocd-cm cannot be read"),
    ] {
        assert_refused(dir.path(), &format!("case $* in {call}) exit 1 ;; esac"), says);
    }
    fs::remove_dir_all(dir.path().join("repo-values")).unwrap();
    reproduce(dir.path(), "").code(2).stderr(contains("ends in -values cannot be read"));
    assert_eq!(git(&dir.path().join("repo"), "for-each-ref"), "");
}

#[rstest]
fn what_is_pushed_meanwhile_is_not_overwritten(#[values("refs/heads/main", "refs/tags/stable")] name: &str) {
    let dir = tempdir().unwrap();
    pack(dir.path(), STEPS);
    for args in ["init -q", "commit -q --allow-empty -m ours"] {
        git(dir.path(), args);
    }
    let kubectl =
        format!("[ \"$1\" != apply ] || {{ cat >/dev/null; git -C \"$HERE\" push -q repo HEAD:{name}; }}");
    reproduce(dir.path(), &kubectl).failure().stderr(contains("rejected"));
    assert_eq!(
        git(&dir.path().join("repo"), &format!("rev-parse {name}")),
        git(dir.path(), "rev-parse HEAD")
    );
}

#[test]
fn a_restarted_controller_gets_its_replicas_back() {
    let dir = tempdir().unwrap();
    pack(dir.path(), &format!("{STEPS}{RESTART}"));
    reproduce(dir.path(), "case $* in *spec.replicas*) echo 3 ;; apply*) cat >/dev/null ;; esac").success();
    let calls = fs::read_to_string(dir.path().join("calls")).unwrap();
    let counts = Vec::from_iter(calls.split("--replicas ").skip(1).map(|rest| &rest[..1]));
    assert_eq!(counts, ["0", "3"]);
}
