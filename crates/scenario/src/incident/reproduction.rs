//! Writes a fixture with a rollout's strategy and the cause that holds it. Only numbers are taken from the user's objects.

use rollcheck_core::explain::{Explained, Finding, Hold};
use serde_json::{Value, json};

/// More applications in a step show nothing new.
const MOST_IN_A_STEP: usize = 3;
const MOST_STEPS: usize = 20;
const WIDGET: &str = "apiVersion: ${id}.example.com/v1
kind: Widget
metadata:
  name: widget
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
";
const INVALID: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: invalid, labels: {a: not valid}}}";

/// `None` for a cause that a set's strategy has no part in, or that cannot be brought about.
pub fn reproduction(explained: &Explained, finding: &Finding) -> Option<String> {
    let step = explained
        .steps
        .iter()
        .position(|row| finding.application.as_ref().is_some_and(|name| row.applications.contains(name)))?;
    if explained.strategy.steps.is_empty() || explained.steps.len() > MOST_STEPS {
        return None;
    }
    let mut draft = Draft::new(explained, step);
    let about = draft.bring_about(finding)?;
    Some(draft.text(about))
}

struct Draft {
    /// The applications of each step, and its `maxUpdate`.
    steps: Vec<(Vec<String>, Value)>,
    /// The step of the application that holds the rollout, from 0.
    held: usize,
    reverse_deletion: bool,
    overlaps: bool,
    files: Value,
    policy: Value,
    project: Option<Value>,
    script: Vec<Value>,
}

fn config() -> Value {
    json!({"stock": "ConfigMap"})
}

impl Draft {
    fn new(explained: &Explained, held: usize) -> Self {
        let steps =
            (1..).zip(explained.steps.iter().zip(&explained.strategy.steps)).map(|(number, (row, spec))| {
                let size = row.applications.len().min(if (1..row.applications.len()).contains(&row.limit) {
                    MOST_IN_A_STEP
                } else {
                    1
                });
                let written = spec.max_update.as_deref().unwrap_or_default();
                let percent = written
                    .strip_suffix('%')
                    .and_then(|own| own.parse::<u32>().ok())
                    .map(|own| json!(format!("{own}%")));
                let max_update = written.parse::<u32>().ok().map(Value::from).or(percent).unwrap_or_default();
                (Vec::from_iter((1..=size).map(|index| format!("s{number}-a{index}"))), max_update)
            });
        let steps = Vec::from_iter(steps);
        let files = steps
            .iter()
            .flat_map(|(names, _)| names)
            .map(|name| (format!("{name}/config.yaml"), config()))
            .collect();
        let (reverse_deletion, policy) =
            (explained.strategy.reverse_deletion, json!({"retry": {"limit": 0}}));
        Self {
            steps,
            held,
            reverse_deletion,
            overlaps: false,
            files,
            policy,
            project: None,
            script: Vec::new(),
        }
    }

    fn culprit(&self) -> String {
        format!("s{}-a1", self.held + 1)
    }

    fn file(&mut self, name: &str, content: Value) {
        let path = format!("{}/{name}.yaml", self.culprit());
        self.files[path] = content;
    }

    fn wait(&mut self, aspects: Value) {
        self.script.push(json!({"wait": {self.culprit(): aspects}}));
    }

    /// Waits for the first `count` steps to be done with a commit, and passes their gates as a person would.
    fn roll(&mut self, commit: &str, count: usize) {
        for (names, max_update) in self.steps.iter().take(count).filter(|(names, _)| !names.is_empty()) {
            let each = |aspects: Value| json!({"wait": Value::from_iter(names.iter().map(|name| (name.clone(), aspects.clone())))});
            if *max_update == 0 || *max_update == "0%" {
                self.script.push(each(json!({"compared": commit})));
                self.script.extend(
                    names
                        .iter()
                        .map(|name| json!({"argocd": {"args": ["app", "sync", format!("${{id}}-{name}")]}})),
                );
            }
            self.script.push(each(json!({"applied": commit, "done": true})));
        }
    }

    fn roll_all(&mut self, commit: &str) {
        self.roll(commit, usize::MAX);
    }

    fn first_rollout(&mut self) {
        self.roll_all("A");
        self.script.push(json!("settle"));
    }

    fn commit(&mut self, name: &str, extra: Value, remove: &[String]) {
        let mut files = Value::from_iter(
            self.steps
                .iter()
                .flat_map(|(names, _)| names)
                .map(|name| (format!("{name}/config.yaml"), config())),
        );
        extra.as_object().into_iter().flatten().for_each(|(path, content)| files[path] = content.clone());
        self.script.push(json!({"commit": {"name": name, "files": files, "remove": remove}}));
    }

    fn control(&mut self, verb: &str, controller: &str) {
        self.script.push(json!({verb: format!("{controller}-controller")}));
    }

    /// Returns what the fixture is about.
    fn bring_about(&mut self, finding: &Finding) -> Option<&'static str> {
        let Some(fault) = finding.fault else { return self.hold(finding.hold?) };
        let (culprit, held) = (self.culprit(), self.held);
        let (application, live) = (format!("${{id}}-{culprit}"), format!("ConfigMap/{culprit}-config"));
        Some(match fault {
            "missing-crd-blocks-step" => {
                self.file("widget", json!(WIDGET));
                self.roll_all("A");
                "An application has a resource whose CRD is absent, and may be. It is Healthy, so the rollout should go on."
            }
            "kept-resource-blocks-step" => {
                self.file("kept", json!({"stock": "ConfigMap", "annotations": {"argocd.argoproj.io/sync-options": "Prune=false"}}));
                self.first_rollout();
                self.commit("B", Value::Null, &[format!("{culprit}/kept.yaml")]);
                self.roll_all("B");
                "A commit removes a resource that has Prune=false. It stays, and the rollout should go on."
            }
            "drift-not-repaired" => {
                self.first_rollout();
                self.script
                    .push(json!({"patch": {"object": live, "merge": {"data": {"version": "edited"}}}}));
                self.script.push(json!({"wait": {live: {"$.data.version": "A"}}}));
                "Someone edits a live resource. The rollout should put it back."
            }
            "template-change-ignored" => {
                for name in self.steps.iter().flat_map(|(names, _)| names) {
                    self.files[format!("{name}/kustomization.yaml")] = json!("resources: [config.yaml]");
                }
                self.first_rollout();
                let merge = json!({"spec": {"template": {"spec": {"source": {"kustomize": {"commonAnnotations": {"release": "two"}}}}}}});
                self.script.push(json!({"patch": {"object": "ApplicationSet/${id}-set", "merge": merge}}));
                self.script.push(json!({"wait": {live: {"$.metadata.annotations.release": "two"}}}));
                "An edit of the template changes every application. It should be rolled out as a commit is."
            }
            "sync-inherits-last-result" => {
                let first = self
                    .steps
                    .first()
                    .filter(|(_, max_update)| *max_update != 0 && *max_update != "0%")?
                    .0
                    .first()?
                    .clone();
                let windows = |own: Value| json!({"patch": {"object": "AppProject/${id}", "merge": {"spec": {"syncWindows": own}}}});
                self.first_rollout();
                self.script.push(windows(json!([{"kind": "deny", "schedule": "* * * * *", "duration": "1h", "applications": ["*"]}])));
                // The fault needs the sync to begin in a later second than it was asked for, and a restart takes that long.
                self.control("pause", "applicationset");
                self.commit("B", Value::Null, &[]);
                self.control("pause", "application");
                self.control("resume", "applicationset");
                self.script.push(json!("refresh"));
                self.control("restart", "application");
                self.script.extend([json!({"expect": {first: {"applied": "A"}}}), windows(Value::Null)]);
                self.roll_all("B");
                "A sync must wait at its start, here for a window. It should still apply the commit."
            }
            "retry-restores-older-commit" => {
                self.policy = json!({"retry": {"limit": 1, "backoff": {"duration": "2s"}}});
                self.first_rollout();
                self.script
                    .extend([json!({"argocd": {"args": ["app", "sync", application]}}), json!("settle")]);
                self.commit("B", json!({format!("{culprit}/invalid.yaml"): INVALID}), &[]);
                self.roll("B", held);
                self.wait(json!({"compared": "B"}));
                "After a sync by hand, a commit fails to apply. Its retry should not go back to the commit before."
            }
            "rollout-inherits-selective-sync" => {
                self.file("other", config());
                self.first_rollout();
                let resource = format!("--resource=:ConfigMap:{culprit}-other");
                self.script.extend([
                    json!({"argocd": {"args": ["app", "sync", application, resource]}}),
                    json!("settle"),
                ]);
                self.commit("B", Value::Null, &[]);
                self.roll_all("B");
                "Someone syncs one resource by hand. The next commit should still be applied in full."
            }
            "empty-application-blocks-step" => {
                self.files[format!("{culprit}/config.yaml")] = json!("# Nothing yet.\n");
                let last = self.steps.iter().rev().find_map(|(names, _)| names.last())?;
                self.script.push(json!({"wait": {last: {"applied": "A", "done": true}}}));
                "An application has no resources. It has nothing to sync, so the rollout should go on."
            }
            "overlapping-steps-deadlock" => {
                self.overlaps = true;
                self.roll_all("A");
                "Two steps select one application. It should be synced in the first of them."
            }
            "failed-sync-blocks-step-after-fix" => {
                self.file("invalid", json!(INVALID));
                self.roll("A", held);
                self.wait(json!({"lastSync": "Failed", "sync": "OutOfSync", "health": "Healthy"}));
                self.control("pause", "applicationset");
                self.wait(json!({"syncing": false}));
                self.script
                    .push(json!({"commit": {"name": "B", "remove": [format!("{culprit}/invalid.yaml")]}}));
                self.wait(json!({"compared": "B", "sync": "Synced"}));
                self.control("resume", "applicationset");
                "A commit removes the resource that failed to apply. The rollout should go on."
            }
            "failed-hook-counts-as-done" => return self.hold(Hold::FailedHook),
            _ => return None,
        })
    }

    /// The rules then judge whether the later steps wait.
    fn hold(&mut self, hold: Hold) -> Option<&'static str> {
        let culprit = self.culprit();
        let (about, aspects) = match hold {
            Hold::Gate => (
                "A step has maxUpdate 0, and waits for a person.",
                json!({"compared": "A", "sync": "OutOfSync"}),
            ),
            Hold::Unready | Hold::Degraded => {
                self.file("web", json!({"stock": "Deployment"}));
                let (verb, health) =
                    if hold == Hold::Unready { ("hold", "Progressing") } else { ("fail", "Degraded") };
                self.script.extend([json!({verb: culprit}), json!("start")]);
                ("A workload does not become healthy, and holds the rollout.", json!({"health": health}))
            }
            Hold::FailedHook | Hold::RunningHook => {
                self.file("hook", json!({"stock": "Job", "hook": "PostSync"}));
                let (verb, aspects) = if hold == Hold::FailedHook {
                    ("fail", json!({"lastSync": "Failed"}))
                } else {
                    ("hold", json!({"hookRuns": 1}))
                };
                self.script.extend([json!({verb: culprit}), json!("start")]);
                ("A hook does not succeed, and should hold the rollout.", aspects)
            }
            Hold::Window => {
                let mut project = crate::fixture::setup(&[], "${id}", "${argocd}").pop()?;
                project["spec"]["syncWindows"] = json!([{"kind": "deny", "schedule": "${cron -5m}", "duration": "3h", "applications": [format!("${{id}}-{culprit}")]}]);
                self.project = Some(project);
                ("A deny window holds the rollout.", json!({"compared": "A", "sync": "OutOfSync"}))
            }
            Hold::Surplus => {
                self.file("surplus", config());
                self.first_rollout();
                self.commit("B", Value::Null, &[format!("{culprit}/surplus.yaml")]);
                self.roll("B", self.held);
                self.wait(json!({"applied": "B", "compared": "B"}));
                return Some(
                    "A resource leaves git, and the rollout does not prune. It holds the later steps.",
                );
            }
            Hold::SourceError => {
                self.file("config", json!("kind: ["));
                (
                    "An application's source cannot be rendered, and should hold the rollout.",
                    json!({"sync": "Unknown"}),
                )
            }
        };
        self.roll("A", self.held);
        self.wait(aspects);
        Some(about)
    }

    fn text(self, about: &str) -> String {
        let elements = (1..).zip(&self.steps).flat_map(|(number, (names, _))| {
            names.iter().map(move |name| json!({"name": name, "step": format!("s{number}")}))
        });
        let steps = (1..).zip(&self.steps).map(|(number, (_, max_update))| {
            let also = (self.overlaps && number == self.steps.len()).then_some(self.held + 1);
            let values = Vec::from_iter([number].into_iter().chain(also).map(|own| format!("s{own}")));
            let mut step = json!({"matchExpressions": [{"key": "step", "operator": "In", "values": values}]});
            if !max_update.is_null() {
                step["maxUpdate"] = max_update.clone();
            }
            step
        });
        let mut strategy = json!({"type": "RollingSync", "rollingSync": {"steps": Vec::from_iter(steps)}});
        if self.reverse_deletion {
            strategy["deletionOrder"] = json!("Reverse");
        }
        let spec = json!({
            "project": "${id}",
            "source": {"repoURL": "${repo}", "targetRevision": "main", "path": "{{.name}}"},
            "destination": {"server": "https://kubernetes.default.svc", "namespace": "${id}"},
            "syncPolicy": self.policy,
        });
        let set = json!({
            "apiVersion": "argoproj.io/v1alpha1",
            "kind": "ApplicationSet",
            "metadata": {"name": "${id}-set"},
            "spec": {
                "goTemplate": true,
                "generators": [{"list": {"elements": Vec::from_iter(elements)}}],
                "strategy": strategy,
                "template": {"metadata": {"name": "${id}-{{.name}}", "labels": {"step": "{{.step}}"}}, "spec": spec},
            },
        });
        let manifests = Vec::from_iter(self.project.into_iter().chain([set]));
        let fixture = json!({"format": 1, "about": about, "basis": "intent", "files": self.files, "manifests": manifests, "steps": self.script});
        format!(
            "# Written by `rollcheck explain`. The first step's first application is s1-a1.\n{}",
            crate::yaml::for_kubernetes(&fixture)
        )
    }
}
