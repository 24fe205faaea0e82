//! `schema` and `completions`.

use predicates::str::contains;
use tempfile::tempdir;

use crate::rollcheck;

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
