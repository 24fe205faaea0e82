//! Writes a generated scenario as a fixture, laid out like the bundled ones.

use std::collections::BTreeSet;

use super::scenario::{App, Extra, GeneratedScenario, Move, Name, Part, Policy, Stage};

/// In block style: Argo CD 2.12 takes a file that begins with a brace for JSON.
const WIDGET: &str = "|\n    apiVersion: ${id}.example.com/v1\n    kind: Widget\n    metadata: ";

impl GeneratedScenario {
    pub fn fixture(&self, about: &str, links: &[String]) -> String {
        let files = self.apps.iter().flat_map(|app| self.files(app));
        let policy = match self.policy {
            Policy::Plain => "",
            Policy::Automated => ", automated: {}",
            Policy::Pruning => ", automated: {prune: true}",
        };
        format!(
            r#"format: 1
about: {about}
basis: intent
links: {links}
{needs}
files:
{files}
manifests:
  - apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata:
      name: ${{id}}-web
    spec:
      goTemplate: true
      generators:
{generators}      strategy:
        type: RollingSync
        rollingSync:
          steps:
{stages}      template:
        metadata: {{name: "${{id}}-{{{{.app}}}}", labels: {{env: "{{{{.env}}}}"}}}}
        spec:
          project: ${{id}}
          source: {{repoURL: "${{repo}}", targetRevision: main, path: "{{{{.app}}}}"}}
          destination: {{{destination}, namespace: "${{id}}"}}
          syncPolicy: {{retry: {{limit: 0}}{policy}}}

steps:
{steps}"#,
            needs = if self.has_remote() { "needs: {remoteCluster: true}\n" } else { "" },
            destination = if self.has_remote() {
                r#"name: "{{.cluster}}""#
            } else {
                r#"server: "https://kubernetes.default.svc""#
            },
            about = serde_json::json!(about),
            links = serde_json::json!(links),
            files = indented("  ", files),
            generators = indented("        - ", self.generators(&self.first_apps())),
            stages = indented("            - ", self.stages.iter().map(stage)),
            steps = indented("  - ", self.steps()),
        )
    }

    fn has_remote(&self) -> bool {
        self.apps.iter().any(|app| app.is_remote)
    }

    fn files(&self, app: &App) -> Vec<String> {
        let name = app.name;
        let mut files = changing_files(app);
        files.extend(app.hook.map(|phase| format!("{name}/hook.yaml: {{stock: Job, hook: {phase}}}")));
        let option = |option: &str| format!("argocd.argoproj.io/sync-options: {option}");
        let config = |annotations: String| format!("{{stock: ConfigMap, annotations: {{{annotations}}}}}");
        let widget = |more: String| format!("{WIDGET}{{name: {name}-extra{more}}}");
        let extra = app.extra.map(|extra| match extra {
            Extra::Plain => "{stock: ConfigMap}".to_owned(),
            Extra::Protected => config(option("Prune=false")),
            Extra::Ignored => {
                config(option("Prune=false, argocd.argoproj.io/compare-options: IgnoreExtraneous"))
            }
            Extra::MissingKind => widget(String::new()),
            Extra::SkippedKind => {
                widget(format!(", annotations: {{{}}}", option("SkipDryRunOnMissingResource=true")))
            }
        });
        files.extend(extra.map(|text| format!("{name}/extra.yaml: {text}")));
        if self.moves.contains(&Move::EditTemplate) {
            files.push(format!("{name}/more/config.yaml: {{stock: ConfigMap}}"));
        }
        files
    }

    /// Only a generator's own template can give some applications a label that others lack.
    fn generators(&self, present: &BTreeSet<Name>) -> Vec<String> {
        let list = |has_tier: bool| {
            let apps =
                self.apps.iter().filter(|app| present.contains(&app.name) && app.tier.is_some() == has_tier);
            let elements = listed(apps.map(|app| {
                let tier = app.tier.map(|tier| format!(", tier: {tier}")).unwrap_or_default();
                let cluster = if app.is_remote {
                    ", cluster: remote"
                } else if self.has_remote() {
                    ", cluster: in-cluster"
                } else {
                    ""
                };
                format!("{{app: {}, env: {}{tier}{cluster}}}", app.name, app.name.env)
            }));
            let template = r#", template: {metadata: {labels: {tier: "{{.tier}}"}}, spec: {project: "${id}", destination: {}}}"#;
            (!elements.is_empty())
                .then(|| format!("list: {{elements: [{elements}]{}}}", if has_tier { template } else { "" }))
        };
        [false, true].into_iter().filter_map(list).collect()
    }

    /// The YAML of each of the fixture's steps. There is no `expect`, since the rules judge the run.
    pub fn steps(&self) -> Vec<String> {
        let (mut present, mut steps) = (self.first_apps(), Vec::new());
        let mut extras: BTreeSet<_> =
            self.apps.iter().filter(|app| app.extra.is_some()).map(|app| app.name).collect();
        let mut commits = 'B'..;
        let patch =
            |object: &str, merge: &str| format!("patch:\n      object: {object}\n      merge: {merge}");
        let edit = |spec: &str| patch("ApplicationSet/${id}-web", &format!("{{spec: {spec}}}"));
        let windows = |list: &str| patch("AppProject/${id}", &format!("{{spec: {{syncWindows: {list}}}}}"));
        for next in &self.moves {
            let step = match next {
                Move::Start => {
                    steps.extend((!steps.is_empty()).then(|| "start".to_owned()));
                    format!(
                        "wait: {{{}}}",
                        listed(present.iter().map(|name| format!("{name}: {{compared: A}}")))
                    )
                }
                Move::Settle => "settle".to_owned(),
                Move::Decide(name, Part::Workload, fate) => format!("{fate}: {name}-web"),
                Move::Decide(name, Part::Hook, fate) => format!("{fate}: {name}-hook"),
                Move::Commit { touched, drops_extras, is_announced } => {
                    let dropped = touched.iter().filter(|name| *drops_extras && extras.remove(name));
                    let dropped = listed(dropped.map(|name| format!("{name}/extra.yaml")));
                    let files =
                        listed(touched.iter().filter_map(|name| self.app(*name)).flat_map(changing_files));
                    let files =
                        if files.is_empty() { "unrelated/config.yaml: {stock: ConfigMap}" } else { &files };
                    let name = commits.next().unwrap_or_default();
                    let mut lines = vec![format!("commit:\n      name: {name}\n      files: {{{files}}}")];
                    lines.extend((!dropped.is_empty()).then(|| format!("remove: [{dropped}]")));
                    lines.extend((!is_announced).then(|| "refresh: false".to_owned()));
                    lines.join("\n      ")
                }
                Move::Refresh(names) => format!("refresh: [{}]", listed(names)),
                Move::EditTemplate => edit("{template: {spec: {source: {directory: {recurse: true}}}}}"),
                Move::Add(name) | Move::Remove(name) => {
                    present = &present ^ &BTreeSet::from([*name]);
                    let generators = listed(self.generators(&present).iter().map(|own| format!("{{{own}}}")));
                    edit(&format!("{{generators: [{generators}]}}"))
                }
                Move::Shut { by_allow_window, manual_sync, only } => {
                    let when = if *by_allow_window {
                        r#"allow, schedule: "${cron +6h}""#
                    } else {
                        r#"deny, schedule: "* * * * *""#
                    };
                    let whom = only.map_or("*".to_owned(), |name| format!("${{id}}-{name}"));
                    let manual = if *manual_sync { ", manualSync: true" } else { "" };
                    windows(&format!(r#"[{{kind: {when}, duration: 1h, applications: ["{whom}"]{manual}}}]"#))
                }
                Move::Open => windows("null"),
                Move::Drift(name) => {
                    let is_remote = self.app(*name).is_some_and(|app| app.is_remote);
                    format!("delete: ConfigMap/{name}-config{}", if is_remote { "@remote" } else { "" })
                }
                Move::Lag(controller, kind) => format!("lag: {{controller: {controller}, kind: {kind}}}"),
                Move::CatchUp => "catchUp".to_owned(),
                Move::SyncByHand(name) => patch(
                    &format!("Application/${{id}}-{name}"),
                    "{operation: {initiatedBy: {username: admin}, sync: {}}, status: {operationState: null}}",
                ),
                Move::Pause(controller) => format!("pause: {controller}"),
                Move::Resume(controller) => format!("resume: {controller}"),
                Move::Restart(controller) => format!("restart: {controller}"),
            };
            steps.push(step);
        }
        steps
    }
}

fn changing_files(app: &App) -> Vec<String> {
    let workload = app.has_workload.then(|| format!("{}/web.yaml: {{stock: Deployment}}", app.name));
    [format!("{}/config.yaml: {{stock: ConfigMap}}", app.name)].into_iter().chain(workload).collect()
}

fn stage(stage: &Stage) -> String {
    let expressions = stage.spec().match_expressions.into_iter().map(|own| {
        format!("{{key: {}, operator: {}, values: [{}]}}", own.key, own.operator, listed(own.values))
    });
    let limit = stage.limit.map(|limit| format!("\n              maxUpdate: {limit}")).unwrap_or_default();
    format!("matchExpressions: [{}]{limit}", listed(expressions))
}

fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

fn indented(prefix: &str, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("{prefix}{line}\n")).collect()
}
