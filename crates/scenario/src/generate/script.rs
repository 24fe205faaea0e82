//! Writes a generated scenario as a fixture.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::scenario::{App, Extra, GeneratedScenario, Move, Name, Part, Policy, Stage};
use crate::builder::{self, Commit, Draft, File, Files, Is, Needs, SYNC_OPTIONS, Step, Window, full_name};
use crate::fixture::FIRST_COMMIT;

const SET: &str = "web";

impl GeneratedScenario {
    pub fn fixture(&self, about: &str, links: &[String]) -> String {
        let draft = Draft {
            about: about.to_owned(),
            links: links.to_vec(),
            needs: Needs { remote_cluster: self.has_remote(), ..Needs::default() },
            files: self.apps.iter().flat_map(|app| self.files(app)).collect(),
            manifests: vec![self.application_set()],
            steps: self.steps(),
            ..Draft::default()
        };
        draft.text()
    }

    fn has_remote(&self) -> bool {
        self.apps.iter().any(|app| app.is_remote)
    }

    fn application_set(&self) -> Value {
        let mut policy = json!({"retry": {"limit": 0}});
        match self.policy {
            Policy::Plain => {}
            Policy::Automated => policy["automated"] = json!({}),
            Policy::Pruning => policy["automated"] = json!({"prune": true}),
        }
        let destination = match self.has_remote() {
            true => json!({"name": "{{.cluster}}", "namespace": "${id}"}),
            false => builder::destination("${id}"),
        };
        let source = builder::source("{{.app}}");
        let template = json!({
            "metadata": {"name": full_name("{{.app}}"), "labels": {"env": "{{.env}}"}},
            "spec": {"project": "${id}", "source": source, "destination": destination, "syncPolicy": policy},
        });
        let strategy = builder::rolling_sync(self.stages.iter().map(Stage::spec));
        builder::application_set(SET, self.generators(&self.first_apps()), strategy, template)
    }

    fn files(&self, app: &App) -> Files {
        let extra = app.extra.map(|extra| match extra {
            Extra::Plain => File::config_map(),
            Extra::Protected => File::kept(),
            Extra::Ignored => File::annotated([
                (SYNC_OPTIONS, "Prune=false"),
                ("argocd.argoproj.io/compare-options", "IgnoreExtraneous"),
            ]),
            Extra::MissingKind | Extra::SkippedKind => {
                File::of_missing_kind(&format!("{}-extra", app.name), extra == Extra::SkippedKind)
            }
        });
        let nested = self.moves.contains(&Move::EditTemplate).then(File::config_map);
        let fixed = [("hook", app.hook.map(File::hook)), ("extra", extra), ("more/config", nested)];
        changing_files(app).chain(files_of(app, fixed)).collect()
    }

    /// Only a generator's own template can give some applications a label that others lack.
    fn generators(&self, present: &BTreeSet<Name>) -> Vec<Value> {
        let (tiered, plain): (Vec<&App>, _) =
            self.apps.iter().filter(|app| present.contains(&app.name)).partition(|app| app.tier.is_some());
        let generators = [plain, tiered].into_iter().filter(|apps| !apps.is_empty()).map(|apps| {
            let mut generator = builder::list(apps.iter().map(|app| self.element(app)));
            if apps[0].tier.is_some() {
                generator["list"]["template"] = json!({
                    "metadata": {"labels": {"tier": "{{.tier}}"}},
                    "spec": {"project": "${id}", "destination": {}},
                });
            }
            generator
        });
        generators.collect()
    }

    fn element(&self, app: &App) -> Value {
        let mut element = json!({"app": app.name.to_string(), "env": app.name.env});
        if let Some(tier) = app.tier {
            element["tier"] = json!(tier);
        }
        if self.has_remote() {
            element["cluster"] = json!(if app.is_remote { "remote" } else { "in-cluster" });
        }
        element
    }

    /// There is no `expect`, since the rules judge the run.
    pub fn steps(&self) -> Vec<Step> {
        let (mut present, mut steps) = (self.first_apps(), Vec::new());
        let mut extras: BTreeSet<_> =
            self.apps.iter().filter(|app| app.extra.is_some()).map(|app| app.name).collect();
        let mut commits = 'B'..;
        let edit = |spec| Step::patch(format!("ApplicationSet/{}", full_name(SET)), json!({"spec": spec}));
        for next in &self.moves {
            let step = match next {
                Move::Start => {
                    steps.extend((!steps.is_empty()).then_some(Step::Start));
                    Step::wait(&present, &[Is::Compared(FIRST_COMMIT)])
                }
                Move::Settle => Step::Settle,
                Move::Decide(name, Part::Workload, fate) => Step::decide(*fate, [format!("{name}-web")]),
                Move::Decide(name, Part::Hook, fate) => Step::decide(*fate, [format!("{name}-hook")]),
                Move::Commit { touched, drops_extras, is_announced } => {
                    let dropped = touched.iter().filter(|name| *drops_extras && extras.remove(name));
                    let mut files: Files =
                        touched.iter().filter_map(|name| self.app(*name)).flat_map(changing_files).collect();
                    if files.is_empty() {
                        files.insert("unrelated/config.yaml".to_owned(), File::config_map());
                    }
                    Step::Commit(Commit {
                        name: commits.next().unwrap_or_default().to_string(),
                        files,
                        remove: dropped.map(|name| format!("{name}/extra.yaml")).collect(),
                        refresh: (!is_announced).then_some(false),
                    })
                }
                Move::Refresh(names) => Step::Refresh(names.iter().map(Name::to_string).collect()),
                Move::EditTemplate => {
                    edit(json!({"template": {"spec": {"source": {"directory": {"recurse": true}}}}}))
                }
                Move::Add(name) | Move::Remove(name) => {
                    present = &present ^ &BTreeSet::from([*name]);
                    edit(json!({"generators": self.generators(&present)}))
                }
                Move::Shut { by_allow_window, manual_sync, only } => {
                    let applications = vec![only.map_or("*".to_owned(), full_name)];
                    let window = match by_allow_window {
                        true => Window::new("allow", false, applications),
                        false => Window::always_denying(applications),
                    };
                    Step::set_windows(&[Window { duration: "1h", manual_sync: *manual_sync, ..window }])
                }
                Move::Open => Step::set_windows(&[]),
                Move::Drift(name) => {
                    let is_remote = self.app(*name).is_some_and(|app| app.is_remote);
                    Step::Delete(format!("ConfigMap/{name}-config{}", if is_remote { "@remote" } else { "" }))
                }
                Move::Lag(controller, kind) => Step::Lag { controller: *controller, kind },
                Move::CatchUp => Step::CatchUp,
                Move::SyncByHand(name) => {
                    let operation = json!({"initiatedBy": {"username": "admin"}, "sync": {}});
                    let merge = json!({"operation": operation, "status": {"operationState": null}});
                    Step::patch(format!("Application/{}", full_name(name)), merge)
                }
                Move::Pause(controller) => Step::Pause(*controller),
                Move::Resume(controller) => Step::Resume(*controller),
                Move::Restart(controller) => Step::Restart(*controller),
            };
            steps.push(step);
        }
        steps
    }
}

/// The files that each commit to the application rewrites.
fn changing_files(app: &App) -> impl Iterator<Item = (String, File)> {
    files_of(app, [("config", Some(File::config_map())), ("web", app.has_workload.then(File::deployment))])
}

fn files_of<const N: usize>(
    app: &App,
    files: [(&str, Option<File>); N],
) -> impl Iterator<Item = (String, File)> {
    files.into_iter().filter_map(|(stem, file)| Some((format!("{}/{stem}.yaml", app.name), file?)))
}
