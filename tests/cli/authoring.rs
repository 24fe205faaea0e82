//! `new`, `schema` and `completions`.

use predicates::str::contains;
use tempfile::tempdir;

use crate::rollcheck;

#[test]
fn a_new_fixture_passes_and_overwrites_nothing() {
    let dir = tempdir().unwrap();
    rollcheck(dir.path()).args(["new", "ours/v1.2"]).assert().success();
    rollcheck(dir.path()).args(["new", "ours/v1.2.yaml"]).assert().code(2).stderr(contains("exists"));
    rollcheck(dir.path()).args(["run", "ours/v1.2.yaml"]).assert().success().stdout(contains("1 pass"));
}

#[test]
fn schemas_and_completions_are_printed() {
    let dir = tempdir().unwrap();
    for (words, holds) in [
        ("schema", r#""title": "rollcheck fixture""#),
        ("schema suite", r#""title": "rollcheck suite""#),
        ("schema expectations", r#""title": "rollcheck expectations""#),
        ("completions bash", "--argocd-binary"),
        ("completions zsh", "#compdef rollcheck"),
        ("completions fish", "-l argocd-binary"),
    ] {
        rollcheck(dir.path()).args(words.split(' ')).assert().success().stdout(contains(holds));
    }
}
