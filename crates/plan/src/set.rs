//! One set's rendered applications, in their steps.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;
use rollcheck_argocd::{self as argocd, ApplicationSet, Declared, Options, Release, SetStrategy, Window};
use rollcheck_core::history::{self, StepSpec};
use rollcheck_core::reference::{self, Step};
use serde_json::{Value, json};

use crate::{Cluster, Contents, Manifest, Place};

#[derive(Debug)]
pub struct SetPlan {
    pub manifest: Manifest,
    /// If the manifest is a parent Application, only `metadata` is filled in.
    pub set: ApplicationSet,
    /// Empty unless it is a RollingSync.
    pub specs: Vec<StepSpec>,
    pub steps: Vec<Step>,
    pub unmatched: Vec<String>,
    /// Includes applications with duplicate names. `None` if the set could not be rendered.
    pub rendered: Option<Vec<Member>>,
    step_by_name: HashMap<String, usize>,
}

#[derive(Debug)]
pub struct Member {
    pub json: Value,
    pub app: argocd::Application,
    /// The same application, in the form that the reference takes.
    pub view: history::Application,
    /// The sync windows that Argo CD applies to it.
    pub windows: Vec<Window>,
    /// Windows that Argo CD misses: they give its cluster by name where it gives the URL, or the reverse.
    pub missed_windows: Vec<Window>,
    pub contents: Contents,
    pub refusals: Vec<Refusal>,
}

/// Something that an application's project does not admit.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Refusal {
    pub what: String,
    /// The project's list that would have to admit it.
    pub list: &'static str,
    pub place: Place,
}

impl Member {
    fn new(json: Value, clusters: &[Cluster]) -> Self {
        let app = argocd::read(&json);
        let mut view = history::Application::from(&app);
        view.name_cluster(clusters.iter().map(|cluster| [&*cluster.name, &*cluster.server]));
        let contents = Contents::Rendered(Vec::new());
        Self { json, app, view, contents, windows: vec![], missed_windows: vec![], refusals: vec![] }
    }

    pub fn options<'a>(&'a self, object: Option<&'a Declared>, release: Release) -> Options<'a> {
        Options { release, ..self.view.options(object.map(|object| &object.marks)) }
    }

    /// Whether a source names a tag or a commit, which the working tree need not be at.
    pub fn is_pinned(&self) -> bool {
        let is_fixed = |target: &str| {
            target.trim_start_matches('v').starts_with(|letter: char| letter.is_ascii_digit())
                || target.len() >= 7 && target.chars().all(|letter| letter.is_ascii_hexdigit())
        };
        self.app
            .spec
            .written_sources()
            .iter()
            .any(|source| source.chart().is_none() && is_fixed(source.target_revision()))
    }

    /// Whether real Argo CD could never sync it.
    pub fn is_broken(&self) -> bool {
        matches!(self.contents, Contents::Broken(_)) || !self.refusals.is_empty()
    }
}

impl SetPlan {
    pub fn new(manifest: Manifest, applications: Option<Vec<Value>>, clusters: &[Cluster]) -> Self {
        let rendered =
            applications.map(|all| all.into_iter().map(|json| Member::new(json, clusters)).collect());
        let set: ApplicationSet = argocd::read(&manifest.json);
        let specs = history::Set::from(&set).strategy.steps;
        let mut plan = Self {
            manifest,
            set,
            specs,
            rendered,
            steps: vec![],
            unmatched: vec![],
            step_by_name: HashMap::new(),
        };
        if plan.is_parent() {
            let mut waves = BTreeMap::<i64, Vec<String>>::new();
            for member in plan.members() {
                waves.entry(member.app.metadata.marks().wave).or_default().push(member.view.name.clone());
            }
            plan.steps = waves
                .into_values()
                .map(|applications| Step { limit: applications.len(), applications })
                .collect();
        } else if !plan.specs.is_empty() {
            let sorted = reference::Plan::new(&plan.specs, plan.members().map(|member| &member.view));
            (plan.steps, plan.unmatched) = (sorted.steps, sorted.unmatched);
        }
        for index in 0..plan.steps.len() {
            plan.steps[index].limit = plan.misread_limit(index).unwrap_or(plan.steps[index].limit);
            plan.step_by_name.extend(plan.steps[index].applications.iter().map(|name| (name.clone(), index)));
        }
        plan
    }

    /// Whether the manifest is an "app of apps" rather than a set. Its steps are then its children's sync waves.
    pub fn is_parent(&self) -> bool {
        self.manifest.kind() == "Application"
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

    pub fn strategy(&self) -> &SetStrategy {
        &self.set.spec.strategy
    }

    /// The rendered applications, without duplicate names.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        let mut seen = HashSet::new();
        self.rendered.iter().flatten().filter(move |member| seen.insert(&member.view.name))
    }

    /// Groups the applications that have the same sync windows.
    pub fn by_windows(&self) -> Vec<(Vec<&str>, &[Window])> {
        let mut groups = IndexMap::<String, (Vec<&str>, &[Window])>::new();
        for member in self.members().filter(|member| !member.windows.is_empty()) {
            let (names, _) =
                groups.entry(json!(member.windows).to_string()).or_insert((vec![], &member.windows));
            names.push(&member.view.name);
        }
        groups.into_values().collect()
    }

    /// The index of the application's step.
    pub fn step_of(&self, member: &Member) -> Option<usize> {
        self.step_by_name.get(&member.view.name).copied()
    }

    pub fn max_update(&self, step: usize) -> &Value {
        self.strategy().steps().get(step).map_or(&Value::Null, |step| &step.max_update)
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
        self.steps.get(step).is_some_and(|step| step.limit == 0) && !self.max_update(step).is_null()
    }
}
