//! One set's rendered applications, in their steps.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;
use rollcheck_argocd::{self as argocd, ApplicationSet, Declared, Options, Release, SetStrategy, Window};
use rollcheck_core::history::{self, StepSpec};
use rollcheck_core::reference::{self, Step};
use serde_json::{Value, json};

use crate::repository::Reads;
use crate::{Cluster, Contents, Manifest, Place};

/// What a [`SetPlan`]'s manifest is to its applications.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Set,
    /// An "app of apps". Its steps are its children's sync waves.
    Parent,
    /// The one application itself, which no set or parent makes.
    Lone,
}

#[derive(Debug)]
pub struct SetPlan {
    pub manifest: Manifest,
    pub role: Role,
    /// The same at both revisions of a change.
    pub key: String,
    /// Its template, for the applications that are not known.
    pub stand_in: Option<Member>,
    /// If the manifest is an Application, only `metadata` is filled in.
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
    /// A digest of the logins that its own manifest had.
    pub logins: String,
    pub app: argocd::Application,
    /// The same application, in the form that the reference takes.
    pub view: history::Application,
    /// The sync windows that Argo CD applies to it.
    pub windows: Vec<Window>,
    /// Windows that Argo CD misses: they give its cluster by name where it gives the URL, or the reverse.
    pub missed_windows: Vec<Window>,
    /// The same at both revisions of a change.
    pub key: String,
    /// Its own manifest, if it is a parent's child.
    pub origin: Option<Manifest>,
    pub reads: Reads,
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
    pub fn new(json: Value, clusters: &[Cluster]) -> Self {
        let app = argocd::read(&json);
        let mut view = history::Application::from(&app);
        view.name_cluster(clusters.iter().map(|cluster| [&*cluster.name, &*cluster.server]));
        let (logins, key, origin, reads, windows, missed_windows, refusals) = Default::default();
        Self {
            json,
            logins,
            app,
            view,
            key,
            origin,
            reads,
            contents: Contents::Skipped,
            windows,
            missed_windows,
            refusals,
        }
    }

    /// Its destination's URL, if that is known, and else its name.
    pub fn cluster(&self) -> &str {
        let known = &self.view.clusters;
        known.iter().find(|cluster| cluster.contains("://")).or(known.first()).map_or("", String::as_str)
    }

    pub fn options<'a>(&'a self, object: Option<&'a Declared>, release: Release) -> Options<'a> {
        Options { release, ..self.view.options(object.map(|object| &object.marks)) }
    }

    /// Whether real Argo CD could never sync it.
    pub fn is_broken(&self) -> bool {
        matches!(self.contents, Contents::Broken(_)) || !self.refusals.is_empty()
    }
}

impl SetPlan {
    pub fn new(manifest: Manifest, applications: Option<Vec<Value>>, clusters: &[Cluster]) -> Self {
        let members =
            applications.map(|all| all.into_iter().map(|json| Member::new(json, clusters)).collect());
        Self::with(manifest, Role::Set, members)
    }

    pub fn parent(manifest: Manifest, children: Vec<Manifest>, clusters: &[Cluster]) -> Self {
        let member = |child: Manifest| {
            let member = Member::new(child.json.clone(), clusters);
            Member { logins: child.logins.clone(), origin: child.has_lines().then_some(child), ..member }
        };
        Self::with(manifest, Role::Parent, Some(children.into_iter().map(member).collect()))
    }

    pub fn lone(manifest: Manifest, clusters: &[Cluster]) -> Self {
        let member =
            Member { logins: manifest.logins.clone(), ..Member::new(manifest.json.clone(), clusters) };
        Self::with(manifest, Role::Lone, Some(vec![member]))
    }

    fn with(manifest: Manifest, role: Role, rendered: Option<Vec<Member>>) -> Self {
        let set: ApplicationSet = argocd::read(&manifest.json);
        let specs = history::Set::from(&set).strategy.steps;
        let mut plan = Self {
            manifest,
            role,
            key: String::new(),
            stand_in: None,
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

    pub fn is_parent(&self) -> bool {
        self.role == Role::Parent
    }

    pub fn is_stand_in(&self, member: &Member) -> bool {
        self.stand_in.as_ref().is_some_and(|stand_in| std::ptr::eq(stand_in, member))
    }

    /// Where a field of its applications' `spec` comes from.
    pub fn place(&self, field: &str) -> Place {
        self.manifest.place(&match self.role {
            Role::Set => format!("/spec/template/spec{field}"),
            Role::Parent => "/spec/source".to_owned(),
            Role::Lone => format!("/spec{field}"),
        })
    }

    /// Where one application's source is written.
    pub fn place_of(&self, member: &Member) -> Place {
        member.origin.as_ref().map_or_else(|| self.place("/source"), |origin| origin.place("/spec/source"))
    }

    /// Whether deleting the application deletes its resources.
    pub fn cascades_to(&self, member: &Member) -> bool {
        if self.role == Role::Set { self.set.spec.cascades_to(&member.app) } else { member.app.cascades() }
    }

    pub fn asks_for_clusters(&self) -> bool {
        self.set.spec.all_generators().iter().any(|generator| generator.clusters.is_some())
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

    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        let mut seen = HashSet::new();
        self.rendered.iter_mut().flatten().filter(move |member| seen.insert(member.view.name.clone()))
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
