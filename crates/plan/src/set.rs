//! One set's rendered applications, in their steps.

use indexmap::IndexMap;
use rollcheck_core::argocd;
use rollcheck_core::history::{Application, StepSpec, Window};
use rollcheck_core::reference::{self, Step};
use serde_json::{Value, json};

use super::{Cluster, Contents, Manifest, Place};

#[derive(Debug)]
pub struct SetPlan {
    pub manifest: Manifest,
    /// Empty unless it is a RollingSync.
    pub specs: Vec<StepSpec>,
    pub steps: Vec<Step>,
    pub unmatched: Vec<String>,
    /// Includes applications with duplicate names. `None` if the set could not be rendered.
    pub rendered: Option<Vec<Member>>,
}

#[derive(Debug)]
pub struct Member {
    pub json: Value,
    pub view: Application,
    /// The sync windows of its project that select it.
    pub windows: Vec<Window>,
    pub contents: Contents,
    /// What its project does not admit, with the project's list and where that is.
    pub refusals: Vec<(String, &'static str, Place)>,
}

impl Member {
    /// Whether a source names a tag or a commit, which the working tree need not be at.
    pub fn is_pinned(&self) -> bool {
        let is_fixed = |target: &str| {
            target.trim_start_matches('v').starts_with(|own: char| own.is_ascii_digit())
                || target.len() >= 7 && target.chars().all(|own| own.is_ascii_hexdigit())
        };
        argocd::sources_of(&self.json["spec"])
            .iter()
            .any(|own| own["chart"].is_null() && own["targetRevision"].as_str().is_some_and(is_fixed))
    }

    /// Whether real Argo CD could never sync it.
    pub fn is_broken(&self) -> bool {
        matches!(self.contents, Contents::Broken(_)) || !self.refusals.is_empty()
    }
}

impl SetPlan {
    pub fn new(
        manifest: Manifest,
        applications: Option<Vec<Value>>,
        projects: &[Manifest],
        clusters: &[Cluster],
    ) -> Self {
        let used = std::collections::HashSet::<&str>::from_iter(
            applications.iter().flatten().filter_map(|own| own["spec"]["project"].as_str()),
        );
        let projects = Vec::from_iter(
            projects
                .iter()
                .filter(|own| used.contains(own.name()))
                .map(|project| argocd::project(&project.json)),
        );
        let member = |json: Value| {
            let mut view = argocd::application(&json);
            view.name_cluster(clusters.iter().map(|own| [&*own.name, &*own.server]));
            let own = projects
                .iter()
                .filter(|project| project.name == view.project)
                .flat_map(|project| &project.windows);
            let windows = own.filter(|window| reference::window_selects(window, &view)).cloned().collect();
            Member { json, view, windows, contents: Contents::Rendered(Vec::new()), refusals: Vec::new() }
        };
        let rendered = applications.map(|all| all.into_iter().map(member).collect());
        let specs = argocd::set(&manifest.json).strategy.steps;
        let mut set = Self { manifest, specs, steps: Vec::new(), unmatched: Vec::new(), rendered };
        if !set.specs.is_empty() {
            let plan = reference::Plan::new(&set.specs, set.members().map(|member| &member.view));
            (set.steps, set.unmatched) = (plan.steps, plan.unmatched);
        }
        if set.is_parent() {
            let mut waves = std::collections::BTreeMap::<i64, Vec<String>>::new();
            set.members().for_each(|own| {
                waves.entry(super::contents::marks(&own.json).wave).or_default().push(own.view.name.clone())
            });
            set.steps = waves
                .into_values()
                .map(|applications| Step { limit: applications.len(), applications })
                .collect();
        }
        let misread: Vec<_> = (0..set.steps.len()).map(|index| set.misread_limit(index)).collect();
        for (step, limit) in set.steps.iter_mut().zip(misread) {
            step.limit = limit.unwrap_or(step.limit);
        }
        set
    }

    /// Whether it is no set, but an Application whose resources are applications. Its steps are then their waves.
    pub fn is_parent(&self) -> bool {
        self.manifest.json["kind"] == "Application"
    }

    /// Where a field of its applications' `spec` comes from.
    pub fn place(&self, field: &str) -> Place {
        self.manifest.place(&if self.is_parent() {
            "/spec/source".to_owned()
        } else {
            format!("/spec/template/spec{field}")
        })
    }

    pub fn name(&self) -> &str {
        self.manifest.name()
    }

    pub fn strategy(&self) -> &Value {
        &self.manifest.json["spec"]["strategy"]
    }

    /// The rendered applications, without duplicate names.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        let mut seen = std::collections::HashSet::new();
        self.rendered.iter().flatten().filter(move |member| seen.insert(&member.view.name))
    }

    /// Groups the applications that have the same sync windows.
    pub fn by_windows(&self) -> Vec<(Vec<&str>, &[Window])> {
        let mut groups = IndexMap::<String, (Vec<&str>, &[Window])>::new();
        for member in self.members().filter(|member| !member.windows.is_empty()) {
            groups
                .entry(json!(member.windows).to_string())
                .or_insert((Vec::new(), &member.windows))
                .0
                .push(&member.view.name);
        }
        groups.into_values().collect()
    }

    pub fn step_of(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.applications.iter().any(|own| own == name))
    }

    pub fn max_update(&self, step: usize) -> &Value {
        &self.strategy()["rollingSync"]["steps"][step]["maxUpdate"]
    }

    /// What Argo CD makes of a `maxUpdate` that is neither a count nor a percentage.
    pub fn misread_limit(&self, step: usize) -> Option<usize> {
        match self.max_update(step) {
            Value::Null => None,
            Value::Number(number) if number.is_u64() => None,
            Value::Number(number) if number.is_i64() => Some(0),
            Value::String(text)
                if text.strip_suffix('%').is_some_and(|share| share.parse::<u32>().is_ok()) =>
            {
                None
            }
            _ => Some(1),
        }
    }

    /// Whether the step's applications wait for a person to sync them.
    pub fn is_manual(&self, step: usize) -> bool {
        self.steps.get(step).is_some_and(|own| own.limit == 0 && !self.max_update(step).is_null())
    }
}
