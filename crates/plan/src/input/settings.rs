//! The user's own settings of Argo CD, from its ConfigMaps or from the values of its Helm chart.

use std::collections::BTreeMap;

use rollcheck_argocd::glob::matches;
use rollcheck_argocd::{self as argocd, Declared, GlobalProject, text};
use serde_json::Value;

use crate::finding::Place;
use crate::{Code, Finding};
use rollcheck_scenario::yaml::{Node, Part};

const PROGRESSIVE: &str = "applicationsetcontroller.enable.progressive.syncs";
const GLOBBING: &str = "applicationsetcontroller.enable.new.git.file.globbing";
const UNRESTRICTED: &str = "LoadRestrictionsNone";
const HEALTH: &str = "resource.customizations.health.";
/// Keys of `argocd-cm` that would run a command, or name a host.
const UNSAFE_KEYS: [&str; 8] = [
    "url",
    "dex.config",
    "oidc.config",
    "repositor",
    "helm.repositories",
    "configManagementPlugins",
    "kustomize.path",
    "resource.customizations.useOpenLibs",
];
/// The options of Kustomize that neither run a command nor name a host.
const SAFE_OPTIONS: [&str; 5] =
    ["--enable-helm", "--load-restrictor", "--load_restrictor", "LoadRestrictions", "--reorder"];

#[derive(Debug, Default, Clone)]
pub struct Settings {
    /// The keys of `argocd-cm`.
    keys: BTreeMap<String, (String, Place)>,
    /// Where `argocd-cmd-params-cm` is, if the input has it.
    parameters: Option<Place>,
    has_progressive_syncs: bool,
    has_no_load_restrictions: bool,
    pub has_new_globbing: bool,
}

impl Settings {
    pub fn may_be_in(text: &str) -> bool {
        [
            "argocd-cm",
            "argocd-cmd-params-cm",
            "enable-progressive-syncs",
            "PROGRESSIVE_SYNCS",
            PROGRESSIVE,
            UNRESTRICTED,
        ]
        .iter()
        .any(|word| text.contains(word))
            || text.contains("configs:") && (text.contains("params:") || text.contains("cm:"))
    }

    /// Progressive syncs can also be switched on by a patch, a flag, a variable or an operator's resource. Any such text will do,
    /// and so it will for Kustomize's load restrictions.
    pub(super) fn notice_switches(&mut self, text: &str) {
        self.has_no_load_restrictions |= text.contains(UNRESTRICTED);
        let lines =
            Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with('#')).chain([""]));
        self.has_progressive_syncs |= lines.array_windows().any(|[line, next]| {
            let is_named = line.contains(PROGRESSIVE) || line.contains("ENABLE_PROGRESSIVE_SYNCS");
            line.contains("--enable-progressive-syncs") && !line.contains("=false")
                || is_named
                    && !line.contains(['{', ','])
                    && (line.contains("true") || next.contains("value:") && next.contains("true"))
        });
    }

    pub(super) fn take(&mut self, file: &str, node: &Node) {
        let word = |path: &str| node.find(path).and_then(Node::as_str);
        match (word("kind"), word("metadata.name")) {
            (Some("ConfigMap"), Some("argocd-cm")) => self.take_keys(file, node.get("data"), 0),
            (Some("ConfigMap"), Some("argocd-cmd-params-cm")) => {
                self.take_parameters(file, node.get("data").unwrap_or(node), 0)
            }
            (None, _) => self.take_values(file, node, 0),
            // Argo CD often manages itself, with the chart's values in an Application.
            (Some("Application"), _) => {
                let app: argocd::Application = argocd::read(&node.to_json());
                let charts =
                    app.spec.written_sources().iter().filter(|source| source.chart() == Some("argo-cd"));
                for values in charts.flat_map(argocd::Source::helm_values) {
                    let documents =
                        Part::all(&values).into_iter().filter_map(|part| part.parse(file).ok()?);
                    documents.for_each(|document| self.take_values(file, &document.root, node.line));
                }
            }
            _ => {}
        }
    }

    /// If the values are text inside an Application, `line` is that Application's, and findings point there. Else it is 0.
    fn take_values(&mut self, file: &str, values: &Node, line: usize) {
        for configs in
            ["configs", "argo-cd.configs", "argocd.configs"].into_iter().filter_map(|path| values.find(path))
        {
            self.take_keys(file, configs.get("cm"), line);
            if let Some(parameters) = configs.get("params").or(configs.get("cm")) {
                self.take_parameters(file, parameters, line);
            }
        }
    }

    fn take_keys(&mut self, file: &str, data: Option<&Node>, line: usize) {
        for (key, node) in data.and_then(|data| data.entries().ok()).into_iter().flatten() {
            let place = Place { file: file.to_owned(), line: if line > 0 { line } else { node.line } };
            self.keys.insert(key.clone(), (text(&node.to_json()), place));
        }
    }

    fn take_parameters(&mut self, file: &str, data: &Node, line: usize) {
        let is_on = |key: &str| data.get(key).is_some_and(|value| value.flag().unwrap_or(false));
        self.has_progressive_syncs |= is_on(PROGRESSIVE);
        self.has_new_globbing |= is_on(GLOBBING);
        self.parameters = Some(Place {
            file: file.to_owned(),
            line: if line > 0 { line } else { data.get(PROGRESSIVE).unwrap_or(data).line },
        });
    }

    fn yaml(&self, key: &str) -> Value {
        self.keys.get(key).and_then(|(text, _)| serde_yaml::from_str(text).ok()).unwrap_or_default()
    }

    /// All the values with which Argo CD's chart is installed. They may name the switch in ways without number.
    pub fn take_whole_values(&mut self, place: Place, text: &str) {
        if !text.to_lowercase().contains("progressive") {
            self.parameters.get_or_insert(place);
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|settings| Vec::from_iter(settings.keys.iter().map(|(key, (text, _))| (key, text))));
        own == others
    }

    pub fn exclusions(&self) -> Value {
        self.yaml("resource.exclusions")
    }

    /// A kustomization that has charts shows that its Argo CD allows them, even where the settings are not at hand.
    pub fn kustomize_options(&self) -> String {
        let mut options = self.safe_options();
        if !options.contains("--enable-helm") {
            options += " --enable-helm";
        }
        if self.has_no_load_restrictions && !options.contains("LoadRestrictions") {
            options += &format!(" --load-restrictor {UNRESTRICTED}");
        }
        options.trim().to_owned()
    }

    fn safe_options(&self) -> String {
        let words =
            self.keys.get("kustomize.buildOptions").into_iter().flat_map(|(text, _)| text.split_whitespace());
        let is_safe = |word: &&str| {
            SAFE_OPTIONS.iter().any(|safe| word.starts_with(safe)) || ["none", "legacy"].contains(word)
        };
        Vec::from_iter(words.filter(is_safe)).join(" ")
    }

    /// The Lua health check of a kind, in either of the two forms in which `argocd-cm` takes it.
    pub fn health_check(&self, group: &str, kind: &str) -> Option<(String, Place)> {
        let name = |between: &str| {
            if group.is_empty() { kind.to_owned() } else { format!("{group}{between}{kind}") }
        };
        let in_one_key = || {
            let all = self.yaml("resource.customizations");
            let (_, entry) = all.as_object()?.iter().find(|(pattern, _)| matches(pattern, &name("/")))?;
            Some((
                entry["health.lua"].as_str()?.to_owned(),
                self.keys.get("resource.customizations")?.1.clone(),
            ))
        };
        self.keys.get(&format!("{HEALTH}{}", name("_"))).cloned().or_else(in_one_key)
    }

    /// Leaves out what Argo CD is told to overlook on every cluster.
    pub fn exclude(&self, objects: &mut Vec<Declared>) {
        let rules = self.exclusions();
        objects.retain(|object| {
            let (group, kind) = object.group_and_kind();
            let has = |patterns: &Value, word: &str| {
                patterns.as_array().is_none_or(|all| all.iter().any(|pattern| matches(&text(pattern), word)))
            };
            !rules.as_array().into_iter().flatten().any(|rule| {
                has(&rule["apiGroups"], group) && has(&rule["kinds"], kind) && has(&rule["clusters"], "*")
            })
        });
    }

    pub fn global_projects(&self) -> Vec<GlobalProject> {
        self.keys.get(GlobalProject::KEY).map(|(text, _)| GlobalProject::read_all(text)).unwrap_or_default()
    }

    pub fn findings(&self, has_a_rollout: bool) -> Vec<Finding> {
        let off =
            self.parameters.clone().filter(|_| has_a_rollout && !self.has_progressive_syncs).map(|place| {
                let message =
                    "these settings do not switch progressive syncs on, so no RollingSync has any effect";
                let homes = "in argocd-cmd-params-cm, or under the chart's `configs.params`";
                place.finding(
                    Code::ProgressiveSyncsOff,
                    message,
                    format!("set `{PROGRESSIVE}: \"true\"` {homes}"),
                )
            });
        let is_unsafe = |key: &str, value: &str| match key {
            "kustomize.buildOptions" => {
                value.split_whitespace().count() != self.safe_options().split_whitespace().count()
            }
            _ => UNSAFE_KEYS.iter().any(|prefix| key.starts_with(prefix)),
        };
        let passed =
            self.keys.iter().filter(|(key, (value, _))| is_unsafe(key, value)).map(|(key, (_, place))| {
                let message = format!(
                    "ignored `{key}`: rollcheck runs no command and contacts no host that your settings name"
                );
                place.clone().finding(
                    Code::PassedOver,
                    message,
                    "nothing, unless an application needs it to render",
                )
            });
        off.into_iter().chain(passed).collect()
    }
}
