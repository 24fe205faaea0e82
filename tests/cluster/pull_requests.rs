//! `plan --since` on repositories as people keep them. The cases are in `pull_requests.yaml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::plan::rollcheck;
use crate::{Private, unconfigured};

#[derive(Deserialize)]
struct Cases {
    /// Shell functions for the scripts.
    prelude: String,
    cases: BTreeMap<String, Case>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// Lays out `main`, which is then committed.
    base: String,
    /// Changes the working tree.
    change: String,
    options: Vec<String>,
    exit: i32,
    says: Vec<String>,
    hides: Vec<String>,
}

#[test]
fn each_pull_request_is_told_for_what_it_is() {
    let Cases { prelude, cases } = serde_yaml::from_str(include_str!("pull_requests.yaml")).unwrap();
    let private = Private::new();
    rollcheck(&private, "up").assert().success();
    let failures = cases.iter().filter_map(|(name, case)| {
        let dir = private.dir.path().join(name);
        std::fs::create_dir(&dir).unwrap();
        let script = format!("{prelude}\ninit\n{}\ncommit\n{}", case.base, case.change);
        assert_cmd::Command::from(unconfigured("bash", &dir)).args(["-ec", &script]).assert().success();
        let mut plan = rollcheck(&private, "plan --since=main --strict");
        let output = plan.args(&case.options).current_dir(&dir).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let line = Vec::from_iter(said.split_whitespace()).join(" ");
        let is_right = output.status.code() == Some(case.exit)
            && case.says.iter().all(|words| line.contains(words))
            && !case.hides.iter().any(|words| line.contains(words));
        (!is_right).then(|| format!("{name}, {}:\n{said}", output.status))
    });
    let failures = Vec::from_iter(failures);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
