//! A scenario as files for kubectl and git, and steps in words, for a reader who has no rollcheck.

use std::path::{Path, PathBuf};

use rollcheck_core::argocd;
use rollcheck_core::history::{Ending, Event, Fate, GitRefs, Header, History};
use rollcheck_scenario::fixture::{Action, FIRST_COMMIT, Files, Scenario, setup};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Step {
    pub words: String,
    pub files: Vec<(PathBuf, String)>,
    /// A `wait` at which the run came to a standstill.
    pub is_unreached: bool,
}

pub fn steps(scenario: &Scenario, history: &History) -> Vec<Step> {
    let (header, events) = (&history.header, history.records.iter().map(|(_, record)| &record.event));
    let is_cut_short =
        events.clone().any(|event| matches!(event, Event::End { ending: Ending::Unreached { .. } }));
    let begun = events.filter(|event| matches!(event, Event::Step { .. })).count();
    let mut list = List { header, steps: Vec::new() };
    if !scenario.settings.is_empty() {
        list.file(
            "Merge into the ConfigMap argocd-cm:",
            "settings",
            yaml(&json!({"data": scenario.settings})),
        );
    }
    if history
        .records
        .iter()
        .any(|(_, record)| matches!(&record.event, Event::Application(view) if view.remote))
    {
        list.say(format!(
        "Add a second cluster to Argo CD as `remote`, with the namespace {}. Its URL stands for {REMOTE} below, and a name \
         that ends in @remote is that of an object there",
        header.id
    ));
    }
    list.apply("groundwork", &setup(&scenario.manifests, &header.id, &header.namespace));
    list.commit(FIRST_COMMIT, &GitRefs::default(), &scenario.files, "");
    for (number, step) in (1..).zip(&scenario.steps) {
        match &step.action {
            Action::Start => list.apply("start", &scenario.manifests),
            Action::Apply(manifests) => list.apply("apply", manifests),
            Action::Patch { object, merge } => {
                list.file(&format!("Merge into {object}:"), "patch", yaml(merge))
            }
            Action::Commit(commit) => {
                let removed = commit.remove.iter().map(|path| format!(", remove {path}"));
                let told =
                    if commit.refresh { ", and refresh in step order" } else { ", and do not refresh" };
                list.commit(&commit.name, &commit.refs, &commit.files, &(removed.collect::<String>() + told));
            }
            Action::Decide { workloads, fate } => list.say(match (fate, workloads.join(", ")) {
                (Fate::Hold, names) => format!("Keep the new pods of {names} from becoming ready"),
                (Fate::Release, names) => format!("Let the pods of {names} become ready"),
                (Fate::Fail, names) => format!("Make the pods of {names} fail"),
            }),
            Action::Lag { controller, kind } => {
                list.say(format!("Hold back the {controller}'s watch events for each {kind}"))
            }
            Action::CatchUp => list.say("Let the watch events through again".to_owned()),
            Action::Settle => list.say("Refresh until nothing moves".to_owned()),
            Action::Argocd { .. } => list.say(format!("Run {}", step.summary)),
            _ => list.say(step.summary[..1].to_uppercase() + &step.summary[1..]),
        }
        if let Some(last) = list.steps.last_mut() {
            last.is_unreached = is_cut_short && number == begun;
        }
    }
    list.steps
}

/// Stands for the URL of the second cluster.
pub const REMOTE: &str = "https://remote.example.com";

struct List<'a> {
    header: &'a Header,
    steps: Vec<Step>,
}

impl List<'_> {
    fn path(&self, name: &str) -> PathBuf {
        Path::new("manifests").join(format!("{:02}-{name}", self.steps.len() + 1))
    }

    fn say(&mut self, words: String) {
        self.steps.push(Step { words, ..Step::default() });
    }

    fn file(&mut self, words: &str, name: &str, text: String) {
        let path = self.path(name).with_added_extension("yaml");
        self.steps.push(Step {
            words: format!("{words} {}", path.display()),
            files: vec![(path, text)],
            ..Step::default()
        });
    }

    fn apply(&mut self, name: &str, manifests: &[Value]) {
        let placed = manifests.iter().cloned().map(|mut manifest| {
            let is_argocd = manifest["apiVersion"].as_str().is_some_and(|api| api.starts_with(argocd::GROUP));
            let namespace = if is_argocd { &self.header.namespace } else { &self.header.id };
            if manifest["kind"] != "Namespace"
                && let Some(metadata) = manifest["metadata"].as_object_mut()
            {
                metadata.entry("namespace").or_insert_with(|| json!(namespace));
            }
            yaml(&manifest)
        });
        self.file("Apply", name, placed.collect::<Vec<_>>().join("---\n"));
    }

    fn commit(&mut self, name: &str, refs: &GitRefs, files: &Files, then: &str) {
        let repo = refs.repo.iter().map(|repo| format!(" of the repository whose URL ends in -{repo}"));
        let tags = refs.tags.iter().map(|tag| format!(", tagged {tag}"));
        let place: String = [refs.branch().to_owned()].into_iter().chain(repo).chain(tags).collect();
        let dir = self.path(&format!("commit-{name}"));
        let what = if files.is_empty() {
            "no new file".to_owned()
        } else {
            format!("the files in {}", dir.display())
        };
        let files = files.iter().map(|(path, text)| (dir.join(path), text.clone())).collect();
        self.steps.push(Step {
            words: format!("Commit {name} to {place}, with {what}{then}"),
            files,
            ..Step::default()
        });
    }
}

fn yaml(value: &Value) -> String {
    rollcheck_scenario::yaml::for_kubernetes(value)
}
