//! Plans generated pull requests, plays each on real Argo CD, and compares the two.
//!
//! `SEEDS=0..200` or `SEEDS=7,31` chooses them, `ARGOCD` the version, and `OUT` keeps the repositories and the runs.

mod compare;
mod generate;
mod outcome;
mod repository;

use std::fs;
use std::path::{Path, PathBuf};

use rollcheck_core::history::History;
use serde_json::{Value, json};

use self::generate::PullRequest;
use self::outcome::Outcome;
use self::repository::Files;
use crate::plan::{rollcheck, write};
use crate::repositories::git;
use crate::{Private, read_json};

const URL: &str = "https://git.example.invalid/shop.git";

fn seeds() -> Vec<u64> {
    let given = std::env::var("SEEDS").unwrap_or("0..8".to_owned());
    let each = given.split(',').flat_map(|part| match part.split_once("..") {
        Some((first, end)) => first.parse().unwrap()..end.parse().unwrap(),
        None => part.parse().map(|seed| seed..seed + 1).unwrap(),
    });
    each.collect()
}

impl PullRequest {
    fn fixture(&self) -> Value {
        let (base, mut head) = (self.base.files(), self.head.files());
        let removed = Vec::from_iter(base.keys().filter(|path| !head.contains_key(*path)));
        head.retain(|path, text| base.get(path) != Some(text));
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "${id}-other"}});
        let root: Value = serde_yaml::from_str(&repository::root()).unwrap();
        json!({
            "format": 1, "about": self.edits.join(", ") + ".", "basis": "intent",
            "files": base, "manifests": [namespace, root],
            "steps": [
                {"wait": {"root": {"applied": "A"}}},
                "settle",
                // A plan takes the applications as the change has them, so their parent hears of it first.
                {"commit": {"name": "B", "files": head, "remove": removed, "refresh": false}},
                {"refresh": ["root"]},
                {"wait": {"root": {"compared": "B", "sync": "Synced", "syncing": false}}},
            ],
        })
    }

    /// Leaves the base committed, and the change in the working tree.
    fn lay_out(&self, dir: &Path) {
        let put = |files: Files| {
            for (path, text) in files {
                write(
                    dir,
                    &[(
                        &path,
                        &text.replace("${id}", "shop").replace("${repo}", URL).replace("${argocd}", "argocd"),
                    )],
                );
            }
        };
        put(self.base.files());
        for words in
            ["init -b main", &format!("remote add origin {URL}"), "add .", "commit -m base", "rm -r ."]
        {
            git(dir, words);
        }
        put(self.head.files());
    }
}

#[test]
fn what_plan_says_of_a_pull_request_is_what_argo_cd_does() {
    let private = Private::new();
    let out = std::env::var_os("OUT").map_or(private.dir.path().join("out"), PathBuf::from);
    let version = std::env::var("ARGOCD").unwrap_or(rollcheck_cluster::tools::default_version().to_string());
    let command = |words: &str| rollcheck(&private, &format!("{words} --argocd={version}"));
    let all = Vec::from_iter(seeds().into_iter().map(PullRequest::new));
    command("up").assert().success();
    let plans = Vec::from_iter(all.iter().map(|request| {
        let dir = out.join(format!("repositories/{}", request.seed));
        request.lay_out(&dir);
        write(&out, &[(&format!("fixtures/{}.yaml", request.seed), &request.fixture().to_string())]);
        let output = command("plan --since=HEAD --json").current_dir(&dir).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout)
            .unwrap_or_else(|_| panic!("seed {}: {output:?}", request.seed))
    }));
    // The runs' verdicts are about Argo CD, and only their histories matter here.
    let run = command("run fixtures --out=runs").current_dir(&out).output().unwrap();
    assert!(out.join("runs/report.json").exists(), "{run:?}");
    let report = read_json(out.join("runs/report.json"));

    let (mut counts, mut mistakes) = (compare::Counts::new(), Vec::new());
    for (request, plan) in all.iter().zip(&plans) {
        let mut results = report["results"].as_array().unwrap().iter();
        let result = results.find(|result| result["fixture"] == *request.seed.to_string()).unwrap();
        let history = fs::read(out.join("runs").join(result["history"].as_str().unwrap())).unwrap();
        let outcome = Outcome::of(&History::parse(&history).unwrap());
        let found =
            outcome.map_or_else(|why| vec![why], |outcome| compare::compare(plan, &outcome, &mut counts));
        mistakes.extend(
            found.iter().map(|mistake| format!("seed {} {:?}: {mistake}", request.seed, request.edits)),
        );
    }
    println!("{} pull requests on {version}: {counts:#?}", all.len());
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
    let is_compared = |what: &str| counts.get(what) > Some(&0);
    assert!(all.len() < 8 || ["deletions", "apply-refused", "project-refuses"].into_iter().all(is_compared));
}
