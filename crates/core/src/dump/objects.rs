//! The objects of one cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use jiff::Timestamp;
use rollcheck_argocd::quote::Withheld;
use rollcheck_argocd::{self as argocd, AnyObject, AppProject, GlobalProject, Metadata};
use semver::Version;
use serde_json::Value;

use super::{App, Resources, Set};
use crate::history::Key;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub name: String,
    /// Empty in `argocd admin export`, for Argo CD's own.
    pub namespace: String,
}

impl Id {
    pub fn of(metadata: &Metadata) -> Self {
        Self { name: metadata.name.clone(), namespace: metadata.namespace.clone() }
    }

    /// Another name in the same namespace.
    pub fn beside(&self, name: &str) -> Self {
        Self { name: name.to_owned(), namespace: self.namespace.clone() }
    }

    /// Its namespace as an option of kubectl.
    pub fn namespace_flag(&self) -> String {
        format!("--namespace={}", if self.namespace.is_empty() { "argocd" } else { &self.namespace })
    }
}

#[derive(Debug, Default)]
pub struct Dump {
    pub sets: BTreeMap<Id, Set>,
    pub apps: BTreeMap<Id, App>,
    pub(super) projects: BTreeMap<Id, AppProject>,
    /// What each `argocd-cm` says, by its namespace.
    pub(super) global_projects: BTreeMap<String, Vec<GlobalProject>>,
    /// The objects of any other kind.
    pub resources: Resources,
    /// Those of Argo CD's controllers whose workloads it has.
    versions: BTreeSet<Version>,
    /// Which state of each of Argo CD's objects it has, by kind.
    editions: HashMap<(&'static str, Id), Edition>,
    /// The newest timestamp in it.
    pub(super) newest: Timestamp,
    pub withheld: Withheld,
    /// Where it was read from.
    pub origin: String,
}

#[derive(Debug, PartialEq)]
struct Edition {
    uid: String,
    rv: u64,
    content: u64,
}

impl Edition {
    fn of(metadata: &Metadata, raw: &Value) -> Self {
        let content = BuildHasherDefault::<DefaultHasher>::default().hash_one(raw);
        Self { uid: metadata.uid.clone(), rv: metadata.rv(), content }
    }

    /// Whether the two are states of one object, so that the later can stand for both.
    fn agrees_with(&self, other: &Self) -> bool {
        self.content == other.content || !self.uid.is_empty() && self.uid == other.uid && self.rv != other.rv
    }
}

/// One of Argo CD's objects, as it now is in the dump.
pub enum Added<'a> {
    Set(&'a Set),
    Application(&'a App),
    Project(&'a AppProject),
}

impl Dump {
    /// A later version of an object replaces an earlier one.
    pub fn add(&mut self, raw: &Value) -> Option<Added<'_>> {
        let object: AnyObject = argocd::read(raw);
        let id = Id::of(&object.metadata);
        let kind = argocd::kind_of(raw, &object);
        if let Some(kind) = kind {
            self.editions.insert((kind, id.clone()), Edition::of(&object.metadata, raw));
        }
        match kind {
            _ if id.name.is_empty() => {}
            Some("ApplicationSet") => {
                let set = Set::new(argocd::read(raw), &mut self.withheld);
                self.newest = self.newest.max(set.last_activity);
                self.sets.insert(id.clone(), set);
                return self.sets.get(&id).map(Added::Set);
            }
            Some("Application") => {
                let app = App::new(argocd::read(raw), &mut self.withheld);
                self.newest = self.newest.max(app.compared).max(app.last_activity);
                self.apps.insert(id.clone(), app);
                return self.apps.get(&id).map(Added::Application);
            }
            Some(_) => {
                self.projects.insert(id.clone(), argocd::read(raw));
                return self.projects.get(&id).map(Added::Project);
            }
            None if object.kind == "ConfigMap" && id.name == "argocd-cm" => {
                self.global_projects.insert(id.namespace, GlobalProject::in_config_map(raw));
            }
            None if object.kind == "Secret" => {}
            None => {
                self.versions.extend(argocd::controller_version(&object.metadata, raw));
                self.resources.add(object, raw, &mut self.withheld);
            }
        }
        None
    }

    pub fn remove(&mut self, kind: &str, id: &Id) {
        match kind {
            "ApplicationSet" => drop(self.sets.remove(id)),
            "Application" => drop(self.apps.remove(id)),
            _ => drop(self.projects.remove(id)),
        }
    }

    /// Whether it has an object of this one's kind and name already.
    pub fn has_namesake_of(&self, raw: &Value) -> bool {
        let object: AnyObject = argocd::read(raw);
        argocd::kind_of(raw, &object)
            .is_some_and(|kind| self.editions.contains_key(&(kind, Id::of(&object.metadata))))
    }

    /// Whether the two can be of one cluster: no name stands for different objects in them.
    pub fn fits(&self, other: &Self) -> bool {
        other
            .editions
            .iter()
            .all(|(key, edition)| self.editions.get(key).is_none_or(|own| own.agrees_with(edition)))
    }

    /// Takes in a dump that [fits](Self::fits). Of two states of an object, the later stays.
    pub fn merge(&mut self, mut other: Self) {
        for (key, edition) in std::mem::take(&mut other.editions) {
            match self.editions.get(&key).is_some_and(|own| own.rv > edition.rv) {
                true => other.remove(key.0, &key.1),
                false => drop(self.editions.insert(key, edition)),
            }
        }
        self.sets.extend(other.sets);
        self.apps.extend(other.apps);
        self.projects.extend(other.projects);
        self.global_projects.extend(other.global_projects);
        self.resources.merge(other.resources);
        self.versions.extend(other.versions);
        self.withheld.merge(other.withheld);
        self.newest = self.newest.max(other.newest);
    }

    pub fn projects(&self) -> impl Iterator<Item = &Id> {
        self.projects.keys()
    }

    /// Argo CD's version, if the dump has the workloads of its controllers and they agree.
    pub fn version(&self) -> Option<&Version> {
        self.versions.first().filter(|_| self.versions.len() == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty() && self.apps.is_empty()
    }

    /// Each set's applications. An export has no owner references, so the set's own status counts too.
    pub fn members(&self) -> BTreeMap<Id, Vec<&App>> {
        let listed =
            self.sets.iter().flat_map(|(id, set)| set.listed.iter().map(move |name| (id.beside(name), id)));
        let listed = HashMap::<Id, &Id>::from_iter(listed);
        let mut members = BTreeMap::from_iter(self.sets.keys().map(|id| (id.clone(), Vec::new())));
        for (id, app) in &self.apps {
            let owner = app.view.set.as_ref().map(|name| id.beside(name));
            if let Some(set) = owner.or_else(|| listed.get(id).copied().cloned()) {
                members.entry(set).or_default().push(app);
            }
        }
        members
    }

    /// The application that a parent's resource stands for.
    pub fn child(&self, key: &Key) -> Option<&App> {
        named(&self.apps, key)
    }

    pub fn child_set(&self, key: &Key) -> Option<&Set> {
        named(&self.sets, key)
    }
}

fn named<'a, T>(all: &'a BTreeMap<Id, T>, key: &Key) -> Option<&'a T> {
    let id = |namespace: &str| Id { name: key.name().to_owned(), namespace: namespace.to_owned() };
    all.get(&id(key.namespace())).or_else(|| all.get(&id("")))
}
