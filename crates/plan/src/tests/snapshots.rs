//! Pins the output for each case in `tests/cases`, which real Argo CD rendered once.
//!
//! `RECORD=1` starts a local cluster and records the cases whose files have changed; `RECORD=all` records every case.
//! `INSTA_UPDATE=always` accepts new output, and rewrites `docs/findings.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use rollcheck_cluster::backend::Request;
use rollcheck_cluster::progress::Progress;
use rollcheck_core::argocd::digest_of_text;
use rollcheck_core::faults::FaultId;
use semver::Version;
use serde::Deserialize;
use serde_json::{Value, json};

use super::recording::{HOW_TO_RECORD, Player, Recording};
use super::{standards, yaml_files};
use crate::rehearsal::Rehearsal;
use crate::render::{Live, Renderer};
use crate::{Checkout, Code, Job, Plan, Schemas, Sources};

const CASES: &str = "tests/cases";
const REPOSITORY: &str = "https://git.example.invalid/team/store.git";

type Files = BTreeMap<String, String>;

/// A repository, whose directory `argocd` is planned.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// The case is planned once for each.
    argocd: Vec<Version>,
    intent: Vec<String>,
    /// Stand for the CRDs of Argo CD's install manifest.
    crds: Option<Vec<Value>>,
    /// Also pin Markdown, JSON and a scenario of the rehearsal.
    every_output: bool,
    files: Files,
    /// The files that differed in the revision to compare with.
    before: Option<Files>,
}

impl Case {
    fn write(&self, root: &Path) {
        let write = |files: &Files| {
            for (path, text) in files {
                fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
                fs::write(root.join(path), text).unwrap();
            }
        };
        write(&self.files);
        let Some(before) = &self.before else { return };
        write(before);
        for words in ["init -q", "add .", "-c user.name=a -c user.email=a@example.invalid commit -qm before"]
        {
            let mut git = Command::new("git");
            git.current_dir(root).env("GIT_CONFIG_GLOBAL", "/dev/null").args(words.split(' '));
            assert!(git.status().unwrap().success());
        }
        before.keys().for_each(|path| fs::remove_file(root.join(path)).unwrap());
        write(&self.files);
    }

    /// A snapshot's name and text for each version.
    async fn outputs(
        &self,
        name: &str,
        live: Option<&Live>,
        exposed: &mut BTreeSet<FaultId>,
    ) -> Vec<(String, String)> {
        let (scratch, path) = (tempfile::tempdir().unwrap(), format!("{CASES}/{name}.answers.json"));
        let root = scratch.path().canonicalize().unwrap();
        self.write(&root);
        let files = digest_of_text(&json!([self.files, self.before]).to_string());
        let stored = fs::read(&path).ok().map(|bytes| serde_json::from_slice::<Recording>(&bytes).unwrap());
        let is_current =
            |stored: &Recording| stored.files == files && std::env::var("RECORD").as_deref() != Ok("all");
        let (recording, live) = match (stored.filter(is_current), live) {
            (Some(stored), _) => (stored, None),
            (None, Some(live)) => {
                (Recording { argocd: live.version(), files, answers: Default::default() }, Some(live))
            }
            (None, None) => panic!("{name} has changed; {HOW_TO_RECORD}"),
        };
        let player = Player { recording, live, state: Default::default() };
        let sources = || Sources {
            files: vec![root.join("argocd")],
            checkouts: vec![Checkout { url: REPOSITORY.to_owned(), dir: root.clone() }],
            intent: self.intent.clone(),
            since: self.before.as_ref().map(|_| "HEAD".to_owned()),
            diff: self.every_output,
            ..Sources::default()
        };
        let mut outputs = Vec::new();
        for version in &self.argocd {
            let mut schemas = Schemas::new().unwrap();
            schemas.add(version, self.crds.clone());
            let (job, standards) = (Job::read(sources()).unwrap(), standards(std::slice::from_ref(version)));
            let plan = job.plan_with(Some(&player), &schemas, &standards).await.unwrap();
            exposed.extend(plan.exposed_to(version));
            let shown = self.show(&plan).replace(&format!("{}/", root.display()), "");
            outputs.push((format!("{name}@{version}"), shown));
        }
        if live.is_some() {
            fs::write(path, format!("{:#}\n", json!(player.recording))).unwrap();
        }
        outputs
    }

    fn show(&self, plan: &Plan) -> String {
        let text = plan.to_text(|text, first, _| format!("{first}{text}"), true);
        let mut parts = vec![console::strip_ansi_codes(&text).into_owned()];
        if self.every_output {
            parts.extend([plan.to_markdown(), format!("{:#}", plan.to_json())]);
            for rehearsal in Rehearsal::of_each_set(plan).flatten() {
                parts.push(Vec::from_iter(rehearsal.fixtures.keys().map(String::as_str)).join("\n"));
                for (name, text) in &rehearsal.fixtures {
                    rollcheck_scenario::fixture::Fixture::parse(name, name, text).unwrap();
                }
                parts.extend(rehearsal.fixtures.into_values().next());
            }
        }
        parts.join("\n\n========\n\n")
    }
}

#[tokio::test]
async fn each_case_gives_its_snapshot_and_each_code_has_one() {
    let live = match std::env::var_os("RECORD") {
        Some(_) => Some(Live::start(&Request::default(), &Progress::to_stderr()).await.unwrap()),
        None => None,
    };
    let (mut outputs, mut exposed) = (Vec::new(), BTreeSet::new());
    for (name, text) in yaml_files(CASES) {
        let case: Case = serde_yaml::from_str(&text).unwrap();
        assert!(!case.argocd.is_empty(), "{name} names no version");
        outputs.extend(case.outputs(&name, live.as_ref(), &mut exposed).await);
    }
    if let Some(live) = live {
        live.stop().await;
    }
    insta::with_settings!({
        snapshot_path => "../../tests/cases",
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        outputs.iter().for_each(|(name, text)| insta::assert_snapshot!(name.as_str(), text));
    });
    let is_pinned =
        |code: &Code| outputs.iter().any(|(_, text)| text.contains(&format!("{} [{code}]", code.severity())));
    let missing = Vec::from_iter(Code::ALL.iter().filter(|code| !is_pinned(code)));
    assert!(missing.is_empty(), "no case in {CASES} gives {missing:?} with its usual severity");
    let unseen = Vec::from_iter(
        FaultId::ALL.iter().filter(|id| id.in_set().function().is_some() && !exposed.contains(id)),
    );
    assert!(unseen.is_empty(), "no case in {CASES} is exposed to {unseen:?}");
}

#[test]
fn the_page_of_findings_is_current() {
    const HEADING: &str = "| Code | Severity | Meaning |\n|---|---|---|\n";
    let path = "../../docs/findings.md";
    let page = fs::read_to_string(path).unwrap();
    let row = |code: &Code| format!("| `{code}` | {} | {} |\n", code.severity(), code.description());
    let rows = String::from_iter(Code::ALL.iter().map(row));
    let current = format!("{}{HEADING}{rows}", page.split_once(HEADING).unwrap().0);
    if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
        return fs::write(path, current).unwrap();
    }
    assert!(page == current, "update docs/findings.md with `INSTA_UPDATE=always cargo test --lib snapshots`");
}
