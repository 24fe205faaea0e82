//! A scenario as files for kubectl and git, and steps in words, for a reader who has no rollcheck.

use std::iter::once;
use std::path::{Path, PathBuf};

use rollcheck_core::argocd::{self, Params};
use rollcheck_core::history::{Ending, Event, Fate, Header, History, Key, ObjectName};
use rollcheck_core::trace::Trace;
use rollcheck_scenario::fixture::{Action, Commit, FIRST_COMMIT, Scenario, setup};
use rollcheck_scenario::yaml::for_kubernetes as yaml;
use serde_json::{Value, json};

/// Stands in the manifests for a repository of the reader's own.
pub const REPOSITORY: &str = "https://git.example.invalid/repro.git";
/// Stands for the URL of the second cluster.
pub const REMOTE: &str = "https://remote.example.com";

/// A shell command with every word quoted, so that a fixture's text stays text.
pub fn command(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let words = Vec::from_iter(words);
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
}

/// An application's name, after its namespace if that is not Argo CD's.
pub fn qualified(trace: &Trace, name: &str) -> String {
    match trace.argocd_key("Application", name).namespace() {
        home if home == trace.header.namespace => name.to_owned(),
        home => format!("{home}/{name}"),
    }
}

#[derive(Default)]
pub struct Step {
    pub words: String,
    /// Calls of the functions in `prelude.sh`.
    pub commands: Vec<String>,
    pub files: Vec<(PathBuf, String)>,
    /// Calls that must succeed before the first step, so that this one overwrites nothing.
    pub guards: Vec<String>,
    /// What it writes to. A step that gives only a kind and a name leaves the group empty.
    pub objects: Vec<Key>,
    /// A `wait` at which the run came to a standstill.
    pub is_unreached: bool,
}

pub fn steps(scenario: &Scenario, history: &History) -> Vec<Step> {
    let (header, mut events) = (&history.header, history.records.iter().map(|(_, record)| &record.event));
    let is_cut_short =
        events.clone().any(|event| matches!(event, Event::End { ending: Ending::Unreached { .. } }));
    let begun = events.clone().filter(|event| matches!(event, Event::Step { .. })).count();
    let mut list = List { header, trace: Trace::of(history), steps: Vec::new() };
    if !scenario.settings.is_empty() {
        list.file(
            "Merge into the ConfigMap argocd-cm:",
            "settings",
            yaml(&json!({"data": scenario.settings})),
            &["merge", &header.namespace, "configmap/argocd-cm"],
        );
        let guards =
            scenario.settings.iter().map(|(key, value)| command(["require_setting_free", key, value]));
        list.steps[0].guards.extend(guards);
    }
    if !scenario.options.is_empty() {
        let server =
            if scenario.options.hydrates() { ", on an Argo CD that has the commit server" } else { "" };
        list.file(
            &format!("Merge into the ConfigMap {}{server}, and restart Argo CD:", Params::CONFIG_MAP),
            "options",
            yaml(&json!({"data": scenario.options})),
            &["set_options"],
        );
        let guard = |(key, value): (&String, &String)| {
            command(["require_setting_free", key, value, Params::CONFIG_MAP])
        };
        list.steps
            .last_mut()
            .into_iter()
            .for_each(|step| step.guards.extend(scenario.options.0.iter().map(guard)));
    }
    if events.any(|event| matches!(event, Event::Application(view) if view.remote)) {
        list.say(format!(
            "Add a second cluster to Argo CD as `remote`, with the namespace {}. Its URL stands for {REMOTE} \
             below, and a name that ends in @remote is that of an object there",
            header.id
        ));
    }
    list.apply("groundwork", &setup(scenario, &header.id, &header.namespace));
    list.commit(
        &Commit { name: FIRST_COMMIT.to_owned(), files: scenario.files.clone(), ..Commit::default() },
        "",
    );
    for (number, step) in (1..).zip(&scenario.steps) {
        match &step.action {
            Action::Start => list.apply("start", &scenario.manifests),
            Action::Apply(manifests) => list.apply("apply", manifests),
            Action::Patch { object, merge } => list.file(
                &format!("Merge into {object}:"),
                "patch",
                yaml(merge),
                &["merge", &list.home_of(object), &object.to_string()],
            ),
            Action::Commit(commit) => {
                let removed = commit.remove.iter().map(|path| format!(", remove {path}"));
                let told =
                    if commit.refresh { ", and refresh in step order" } else { ", and do not refresh" };
                list.commit(commit, &(removed.collect::<String>() + told));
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
            Action::Git { reachable: false } => {
                list.say("Make the repository unreachable for Argo CD".to_owned())
            }
            Action::Git { reachable: true } => {
                list.say("Make the repository reachable again, and refresh".to_owned())
            }
            Action::Settle => list.say("Refresh until nothing moves".to_owned()),
            Action::Argocd { .. } => list.say(format!("Run {}", step.summary)),
            _ => list.say(step.summary[..1].to_uppercase() + &step.summary[1..]),
        }
        let commands = list.commands(&step.action);
        let edited = match &step.action {
            Action::Patch { object, .. } | Action::Delete(object) => {
                Some(Key::new("", &object.kind, &list.home_of(object), &object.name))
            }
            _ => None,
        };
        if let Some(last) = list.steps.last_mut() {
            last.objects.extend(edited);
            last.commands.extend(commands);
            last.is_unreached = is_cut_short && number == begun;
        }
    }
    list.steps
}

struct List<'a> {
    header: &'a Header,
    trace: Trace,
    steps: Vec<Step>,
}

impl List<'_> {
    fn home_of(&self, object: &ObjectName) -> String {
        match object.kind.starts_with("App") {
            true => self.trace.argocd_key(&object.kind, &object.name).namespace().to_owned(),
            false => self.header.id.clone(),
        }
    }

    /// What a step does besides applying its files.
    fn commands(&self, action: &Action) -> Option<String> {
        Some(match action {
            Action::Commit(commit) if commit.refresh => "refresh".to_owned(),
            Action::Delete(object) => {
                command(["k", "-n", &self.home_of(object), "delete", "--wait=false", &object.to_string()])
            }
            Action::Refresh(names) => {
                let names =
                    names.iter().map(|name| qualified(&self.trace, &format!("{}-{name}", self.header.id)));
                command(once("refresh".to_owned()).chain(names))
            }
            Action::Decide { workloads, fate } => format!("decide {fate} {}", command(workloads)),
            Action::Pause(controller) => format!("pause {controller}"),
            Action::Resume(controller) => format!("resume {controller}"),
            Action::Restart(controller) => format!("pause {controller}\nresume {controller}"),
            Action::Lag { .. } => command(["echo", "kubectl cannot do this, so the fault is a race here."]),
            Action::Git { reachable: false } => "by_hand".to_owned(),
            Action::Git { reachable: true } => "by_hand; refresh".to_owned(),
            Action::Argocd { args, .. } => format!("argocd {} || true", command(args)),
            Action::Wait { nudge: false, .. } => "rest; show".to_owned(),
            Action::Wait { .. } | Action::Settle | Action::Expect(_) => {
                "rest; refresh; rest; show".to_owned()
            }
            Action::Start | Action::Apply(_) | Action::Patch { .. } | Action::Commit(_) | Action::CatchUp => {
                return None;
            }
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        Path::new("manifests").join(format!("{:02}-{name}", self.steps.len() + 1))
    }

    fn say(&mut self, words: String) {
        self.steps.push(Step { words, ..Step::default() });
    }

    fn file(&mut self, words: &str, name: &str, text: String, call: &[&str]) {
        let path = self.path(name).with_added_extension("yaml");
        self.steps.push(Step {
            commands: vec![command(call.iter().copied().chain([&*path.to_string_lossy()]))],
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
            manifest
        });
        let placed = Vec::from_iter(placed);
        self.file("Apply", name, Vec::from_iter(placed.iter().map(yaml)).join("---\n"), &["apply"]);
        if let Some(last) = self.steps.last_mut() {
            last.objects.extend(placed.iter().map(key_of));
        }
    }

    fn commit(&mut self, Commit { name, refs, files, remove, .. }: &Commit, then: &str) {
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
        let call = [
            "commit".to_owned(),
            name.clone(),
            dir.display().to_string(),
            refs.repository(""),
            refs.branch().to_owned(),
            refs.tags.join(" "),
        ];
        self.steps.push(Step {
            commands: vec![command(call.iter().chain(remove))],
            words: format!("Commit {name} to {place}, with {what}{then}"),
            files,
            guards: vec![command(["require_empty", &refs.repository("")])],
            ..Step::default()
        });
    }
}

fn key_of(manifest: &Value) -> Key {
    let [api, kind, namespace, name] = ["/apiVersion", "/kind", "/metadata/namespace", "/metadata/name"]
        .map(|field| manifest.pointer(field).and_then(Value::as_str).unwrap_or_default());
    Key::new(api.split_once('/').map_or("", |(group, _)| group), kind, namespace, name)
}
