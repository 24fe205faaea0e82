//! Writes a fixture with a rollout's strategy and the cause that holds it. Only numbers are taken from the user's objects.

use rollcheck_core::dump::{Cause, Finding};
use rollcheck_core::history::{Controller, Expression, Fate, Health, StepSpec, SyncStatus};
use rollcheck_scenario::builder::{self, Draft, File, Files, Is, Step, Window, full_name};
use serde_json::json;

use crate::Rollout;

/// More applications in a step show nothing new.
const MOST_IN_A_STEP: usize = 3;
const MOST_STEPS: usize = 20;
const INVALID: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: invalid, labels: {a: not valid}}}";

/// `None` for a cause that a set's strategy has no part in, or that cannot be brought about.
pub fn reproduction(rollout: &Rollout, finding: &Finding) -> Option<String> {
    let application = finding.application.as_ref()?;
    let held = rollout.steps.iter().position(|row| row.applications.contains(application))?;
    if rollout.strategy.steps.is_empty() || rollout.steps.len() > MOST_STEPS {
        return None;
    }
    let mut scene = Scene::new(rollout, held);
    scene.draft.about = scene.bring_about(finding.cause?)?.to_owned();
    Some(scene.text(rollout.strategy.reverse_deletion))
}

struct Scene {
    draft: Draft,
    steps: Vec<Group>,
    /// The step of the application that holds the rollout, from 0.
    held: usize,
    /// That application.
    culprit: String,
    retry: serde_json::Value,
}

/// The applications of one step.
struct Group {
    names: Vec<String>,
    /// The values of the label `step` that it selects.
    selects: Vec<String>,
    max_update: Option<String>,
}

impl Group {
    fn is_gate(&self) -> bool {
        matches!(self.max_update.as_deref(), Some("0" | "0%"))
    }
}

impl Scene {
    fn new(rollout: &Rollout, held: usize) -> Self {
        let steps = (1..).zip(&rollout.steps).zip(&rollout.strategy.steps).map(|((number, row), spec)| {
            let is_paced = (1..row.applications.len()).contains(&row.limit);
            let size = row.applications.len().min(if is_paced { MOST_IN_A_STEP } else { 1 });
            let is_number = |text: &String| text.strip_suffix('%').unwrap_or(text).parse::<u32>().is_ok();
            Group {
                names: (1..=size).map(|index| format!("s{number}-a{index}")).collect(),
                selects: vec![format!("s{number}")],
                max_update: spec.max_update.clone().filter(is_number),
            }
        });
        let (draft, culprit) = (Draft::default(), format!("s{}-a1", held + 1));
        let mut scene = Self { draft, steps: steps.collect(), held, culprit, retry: json!({"limit": 0}) };
        scene.draft.files = scene.in_each("config", &File::config_map());
        scene
    }

    /// The same file in every application's directory.
    fn in_each(&self, name: &str, file: &File) -> Files {
        let applications = self.steps.iter().flat_map(|step| &step.names);
        applications.map(|application| (format!("{application}/{name}.yaml"), file.clone())).collect()
    }

    /// A file in the culprit's directory.
    fn path(&self, name: &str) -> String {
        format!("{}/{name}.yaml", self.culprit)
    }

    fn add(&mut self, name: &str, file: File) {
        self.draft.files.insert(self.path(name), file);
    }

    fn then<const N: usize>(&mut self, steps: [Step; N]) {
        self.draft.steps.extend(steps);
    }

    fn wait(&mut self, state: &[Is]) {
        self.then([Step::wait([&self.culprit], state)]);
    }

    /// Waits for the first `count` steps to be done with a commit, and passes their gates as a person would.
    fn roll(&mut self, commit: &str, count: usize) {
        for step in self.steps.iter().take(count).filter(|step| !step.names.is_empty()) {
            if step.is_gate() {
                self.draft.steps.push(Step::wait(&step.names, &[Is::Compared(commit)]));
                self.draft.steps.extend(step.names.iter().map(|name| Step::sync_by_hand(name, &[])));
            }
            self.draft.steps.push(Step::wait(&step.names, &[Is::Applied(commit), Is::Done]));
        }
    }

    fn roll_all(&mut self, commit: &str) {
        self.roll(commit, usize::MAX);
    }

    /// Rolls a commit out as far as the culprit, which must then get into `state`.
    fn roll_until(&mut self, commit: &str, state: &[Is]) {
        self.roll(commit, self.held);
        self.wait(state);
    }

    fn first_rollout(&mut self) {
        self.roll_all("A");
        self.then([Step::Settle]);
    }

    /// Commits B, which changes every application.
    fn commit(&mut self, added: Option<(String, File)>, removed: Option<String>) {
        let mut files = self.in_each("config", &File::config_map());
        files.extend(added);
        self.then([Step::commit("B", files, Vec::from_iter(removed))]);
    }

    /// Starts with a workload or a hook that does not succeed.
    fn start_with(&mut self, name: &str, file: File, fate: Fate, state: Is) {
        self.add(name, file);
        self.then([Step::decide(fate, [&self.culprit]), Step::Start]);
        self.roll_until("A", &[state]);
    }

    /// Returns what the fixture is about.
    fn bring_about(&mut self, cause: Cause) -> Option<&'static str> {
        let culprit = self.culprit.clone();
        let config = format!("ConfigMap/{culprit}-config");
        let awaits_a_sync = [Is::Compared("A"), Is::Sync(SyncStatus::OutOfSync)];
        Some(match cause {
            Cause::Gate => {
                self.roll_until("A", &awaits_a_sync);
                "A step has maxUpdate 0, and waits for a person."
            }
            Cause::Window => {
                let window = Window::new("deny", true, vec![full_name(&culprit)]);
                self.draft.manifests.push(builder::project(&[window]));
                self.roll_until("A", &awaits_a_sync);
                "A deny window holds the rollout."
            }
            Cause::Unready => {
                self.start_with("web", File::deployment(), Fate::Hold, Is::Health(Health::Progressing));
                "A workload does not become healthy, and holds the rollout."
            }
            Cause::Degraded => {
                self.start_with("web", File::deployment(), Fate::Fail, Is::Health(Health::Degraded));
                "A workload does not become healthy, and holds the rollout."
            }
            Cause::RunningHook => {
                self.start_with("hook", File::hook("PostSync"), Fate::Hold, Is::HookRuns(1));
                "A hook does not succeed, and should hold the rollout."
            }
            Cause::FailedHook => {
                self.start_with("hook", File::hook("PostSync"), Fate::Fail, Is::Failed);
                "A hook does not succeed, and should hold the rollout."
            }
            Cause::SourceError => {
                self.add("config", File::Text("kind: [".to_owned()));
                self.roll_until("A", &[Is::Sync(SyncStatus::Unknown)]);
                "An application's source cannot be rendered, and should hold the rollout."
            }
            Cause::Surplus => {
                self.add("surplus", File::config_map());
                self.first_rollout();
                self.commit(None, Some(self.path("surplus")));
                self.roll_until("B", &[Is::Applied("B"), Is::Compared("B")]);
                "A resource leaves git, and the rollout does not prune. It holds the later steps."
            }
            Cause::KeptSurplus => {
                self.add("kept", File::kept());
                self.first_rollout();
                self.commit(None, Some(self.path("kept")));
                self.roll_all("B");
                "A commit removes a resource that has Prune=false. It stays, and the rollout should go on."
            }
            Cause::MissingKind => {
                self.add("widget", File::of_missing_kind("widget", true));
                self.roll_all("A");
                "An application has a resource whose CRD is absent, and may be. It is Healthy, so the rollout should go on."
            }
            Cause::Drift => {
                self.first_rollout();
                self.then([Step::patch(&config, json!({"data": {"version": "edited"}}))]);
                self.then([Step::wait([config], &[Is::Field("$.data.version", "A")])]);
                "Someone edits a live resource. The rollout should put it back."
            }
            Cause::TemplateEdit => {
                let kustomization = File::Text("resources: [config.yaml]".to_owned());
                self.draft.files.extend(self.in_each("kustomization", &kustomization));
                self.first_rollout();
                let source = json!({"kustomize": {"commonAnnotations": {"release": "two"}}});
                let edit = json!({"spec": {"template": {"spec": {"source": source}}}});
                self.then([Step::patch("ApplicationSet/${id}-set", edit)]);
                self.then([Step::wait([config], &[Is::Field("$.metadata.annotations.release", "two")])]);
                "An edit of the template changes every application. It should be rolled out as a commit is."
            }
            Cause::DelayedSync => {
                let first = self.steps.first().filter(|step| !step.is_gate())?.names.first()?.clone();
                self.first_rollout();
                self.then([Step::set_windows(&[Window::always_denying(vec!["*".to_owned()])])]);
                // The sync must begin in a later second than it was asked for, and a restart takes that long.
                self.then([Step::Pause(Controller::ApplicationSet)]);
                self.commit(None, None);
                self.then([Step::Pause(Controller::Application), Step::Resume(Controller::ApplicationSet)]);
                self.then([Step::RefreshAll, Step::Restart(Controller::Application)]);
                self.then([Step::expect([first], &[Is::Applied("A")]), Step::set_windows(&[])]);
                self.roll_all("B");
                "A sync must wait at its start, here for a window. It should still apply the commit."
            }
            Cause::RetryAfterSyncByHand => {
                self.retry = json!({"limit": 1, "backoff": {"duration": "2s"}});
                self.first_rollout();
                self.then([Step::sync_by_hand(&culprit, &[]), Step::Settle]);
                self.commit(Some((self.path("invalid"), File::Text(INVALID.to_owned()))), None);
                self.roll_until("B", &[Is::Compared("B")]);
                "After a sync by hand, a commit fails to apply. Its retry should not go back to the commit before."
            }
            Cause::SelectiveSync => {
                self.add("other", File::config_map());
                self.first_rollout();
                let resource = format!("--resource=:ConfigMap:{culprit}-other");
                self.then([Step::sync_by_hand(&culprit, &[&resource]), Step::Settle]);
                self.commit(None, None);
                self.roll_all("B");
                "Someone syncs one resource by hand. The next commit should still be applied in full."
            }
            Cause::NoResources => {
                self.add("config", File::Text("# Nothing yet.\n".to_owned()));
                let last = self.steps.iter().rev().find_map(|step| step.names.last())?;
                self.then([Step::wait([last], &[Is::Applied("A"), Is::Done])]);
                "An application has no resources. It has nothing to sync, so the rollout should go on."
            }
            Cause::OverlappingSteps => {
                self.steps.last_mut()?.selects.push(format!("s{}", self.held + 1));
                self.roll_all("A");
                "Two steps select one application. It should be synced in the first of them."
            }
            Cause::FailureRemoved => {
                self.add("invalid", File::Text(INVALID.to_owned()));
                let failed = [Is::Failed, Is::Sync(SyncStatus::OutOfSync), Is::Health(Health::Healthy)];
                self.roll_until("A", &failed);
                self.then([Step::Pause(Controller::ApplicationSet)]);
                self.wait(&[Is::Syncing(false)]);
                self.then([Step::commit("B", Files::new(), vec![self.path("invalid")])]);
                self.wait(&[Is::Compared("B"), Is::Sync(SyncStatus::Synced)]);
                self.then([Step::Resume(Controller::ApplicationSet)]);
                "A commit removes the resource that failed to apply. The rollout should go on."
            }
        })
    }

    fn text(mut self, reverse_deletion: bool) -> String {
        let elements = self.steps.iter().flat_map(|step| {
            step.names.iter().map(|name| json!({"name": name, "step": step.selects.first()}))
        });
        let generators = vec![builder::list(elements)];
        let mut strategy = builder::rolling_sync(self.steps.into_iter().map(|step| {
            let label = Expression { key: "step".into(), operator: "In".into(), values: step.selects };
            StepSpec { match_expressions: vec![label], max_update: step.max_update }
        }));
        if reverse_deletion {
            strategy["deletionOrder"] = json!("Reverse");
        }
        let template = json!({
            "metadata": {"name": full_name("{{.name}}"), "labels": {"step": "{{.step}}"}},
            "spec": {
                "project": "${id}",
                "source": builder::source("{{.name}}"),
                "destination": builder::destination("${id}"),
                "syncPolicy": {"retry": self.retry},
            },
        });
        self.draft.manifests.push(builder::application_set("set", generators, strategy, template));
        let text = self.draft.text();
        format!("# Written by `rollcheck explain`. The first step's first application is s1-a1.\n{text}")
    }
}
