//! `learn`.

use std::fs;

use predicates::str::contains;
use tempfile::tempdir;

use crate::{rollcheck, sample};

#[test]
fn learning_makes_a_run_expected_and_loses_no_comment() {
    let dir = tempdir().unwrap();
    let original = "# ours\nformat: 1\nversions: [3.4.3]\n";
    fs::write(dir.path().join("own.yaml"), original).unwrap();
    let check = || {
        let mut check = rollcheck(dir.path());
        check
            .arg("check")
            .arg(sample("history-stalled.jsonl"))
            .args(["--expectations=own.yaml", "--out=run"])
            .assert()
    };
    let learn = |more: &[&str]| {
        rollcheck(dir.path()).args(["learn", "run", "--expectations=own.yaml"]).args(more).assert().success()
    };
    check().code(1);

    learn(&["--dry-run"])
        .stdout(contains("+  health/missing-crd:\n+    - versions: [3.4.3]\n+      rule: progress"));
    assert_eq!(fs::read_to_string(dir.path().join("own.yaml")).unwrap(), original);
    learn(&[]);
    assert_eq!(fs::read_to_string(dir.path().join("own.yaml.orig")).unwrap(), original);
    check().success();
    learn(&[]).stdout(contains("hold as they are"));
}

#[test]
fn learning_keeps_an_earlier_copy_the_mode_and_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let dir = tempdir().unwrap();
    let path = |name: &str| dir.path().join(name);
    fs::write(path("real.yaml"), "# ours\nformat: 1\nversions: [3.4.3]\n").unwrap();
    fs::set_permissions(path("real.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.yaml", path("own.yaml")).unwrap();
    fs::write(path("own.yaml.orig"), "earlier").unwrap();
    crate::leg(dir.path(), "run", "history-stalled.jsonl", ("", ""));
    rollcheck(dir.path()).args(["learn", "run", "--expectations=own.yaml"]).assert().success();

    assert!(
        path("own.yaml").is_symlink()
            && fs::read_to_string(path("real.yaml")).unwrap().contains("when: sometimes")
    );
    assert_eq!(path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_to_string(path("own.yaml.orig")).unwrap(), "earlier");
    assert!(fs::read_to_string(path("own.yaml.orig.2")).unwrap().starts_with("# ours"));
}
