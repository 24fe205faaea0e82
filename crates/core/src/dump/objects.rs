//! What is kept of the objects in a dump.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;
use rollcheck_argocd::quote::Withheld;
use rollcheck_argocd::{
    self as argocd, AnyObject, AppProject, ApplicationSet, Finalizer, GlobalProject, Metadata, Operation,
    SetEntry,
};
use serde_json::Value;

use crate::history::{self, Key, Marks, Phase, ResultCode};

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
    /// The annotations of any other objects, by kind and name.
    marks: HashMap<(String, String), Marks>,
    /// The newest timestamp in it.
    pub(super) newest: Timestamp,
    pub withheld: Withheld,
}

/// The error in `view` is safe to print.
#[derive(Debug)]
pub struct Set {
    pub id: Id,
    pub view: history::Set,
    pub is_rolling: bool,
    pub created: Timestamp,
    pub has_conditions: bool,
    pub is_deleting: bool,
    /// What its rollout says of each application.
    pub entries: BTreeMap<String, SetEntry>,
    /// The applications that its status lists.
    pub listed: BTreeSet<String>,
}

/// The messages in `view` are safe to print. A time that it lacks is the epoch.
#[derive(Debug)]
pub struct App {
    pub id: Id,
    pub view: history::Application,
    pub created: Timestamp,
    /// When Argo CD last compared it with git.
    pub compared: Timestamp,
    /// When its last sync began, and when that sync's latest attempt ended.
    pub began: Timestamp,
    pub ended: Timestamp,
    /// When it was last created, synced or deleted, or its health changed.
    pub last_activity: Timestamp,
    /// An earlier sync has already succeeded with what it is compared with.
    pub has_deployed: bool,
    pub awaits_refresh: bool,
    pub has_deletion_hook: bool,
    /// What its last sync was asked to do.
    pub last_request: Operation,
    pub was_retried: bool,
    pub live_hooks: Vec<String>,
    /// Its last sync's hooks: each name, with a phase such as PreSync.
    pub hooks: Vec<(String, String)>,
    /// The Applications among its resources, with their waves.
    pub children: Vec<(i64, Key)>,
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
        match argocd::kind_of(raw, &object) {
            _ if id.name.is_empty() => {}
            Some("ApplicationSet") => {
                let set = Set::new(argocd::read(raw), &mut self.withheld);
                let times = set.entries.values().filter_map(|entry| entry.last_transition_time);
                self.newest = times.fold(self.newest, Timestamp::max);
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
            None => drop(self.marks.insert((object.kind, id.name), object.metadata.marks())),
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
        let id = |namespace: &str| Id { name: key.name().to_owned(), namespace: namespace.to_owned() };
        self.apps.get(&id(key.namespace())).or_else(|| self.apps.get(&id("")))
    }

    /// A resource's annotations, if the user has added it to the dump.
    pub fn marks(&self, key: &Key) -> Option<&Marks> {
        self.marks.get(&(key.kind().to_owned(), key.name().to_owned()))
    }
}

impl Set {
    fn new(set: ApplicationSet, withheld: &mut Withheld) -> Self {
        let mut view = history::Set::from(&set);
        view.error = view.error.map(|message| withheld.brief(&message));
        let entries = set.status.application_status.into_iter();
        let entries = BTreeMap::from_iter(entries.map(|entry| (entry.application.clone(), entry)));
        let made = set.status.resources.into_iter().map(|application| application.name);
        Self {
            id: Id::of(&set.metadata),
            view,
            is_rolling: set.spec.strategy.is_rolling(),
            created: set.metadata.creation_timestamp.unwrap_or_default(),
            has_conditions: !set.status.conditions.is_empty(),
            is_deleting: set.metadata.is_deleting(),
            listed: made.chain(entries.keys().cloned()).collect(),
            entries,
        }
    }
}

impl App {
    fn new(app: argocd::Application, withheld: &mut Withheld) -> Self {
        let (mut view, has_deployed) = (history::Application::from(&app), app.has_deployed());
        // No answer shows what a resource that synced had to say, and there are many of those.
        let results = view.state.iter_mut().flat_map(|state| &mut state.results);
        let synced =
            results.filter(|result| result.status == ResultCode::Synced && result.phase == Phase::Succeeded);
        synced.for_each(|result| result.message.clear());
        view.edit_messages(|message| withheld.brief(message));

        let argocd::Application { metadata, status, .. } = app;
        let state = status.operation_state.unwrap_or_default();
        let (created, deleted) = (metadata.creation_timestamp, metadata.deletion_timestamp);
        let times =
            [created, deleted, state.started_at, state.finished_at, status.health.last_transition_time];
        let children = status.resources.iter().filter_map(|resource| {
            let key = Key::new(&resource.group, &resource.kind, &resource.namespace, &resource.name);
            key.is_argocd("Application").then_some((resource.sync_wave, key))
        });
        let live_hooks = status.resources.iter().filter(|resource| resource.hook);
        let results = state.sync_result.resources.into_iter();
        Self {
            id: Id::of(&metadata),
            view,
            created: created.unwrap_or_default(),
            compared: status.reconciled_at.unwrap_or_default(),
            began: state.started_at.unwrap_or_default(),
            ended: state.finished_at.unwrap_or_default(),
            last_activity: times.into_iter().flatten().max().unwrap_or_default(),
            has_deployed,
            awaits_refresh: metadata.awaits_refresh(),
            has_deletion_hook: Finalizer::DeletionHook.is_among(&metadata.finalizers),
            last_request: state.operation,
            was_retried: state.retry_count > 0,
            live_hooks: live_hooks.map(|hook| hook.name.clone()).collect(),
            hooks: results.filter_map(|result| Some((result.name, result.hook_type?))).collect(),
            children: children.collect(),
        }
    }

    /// Whether its last sync was limited to some resources.
    pub fn was_selective(&self) -> bool {
        !self.last_request.sync.resources.is_empty()
    }

    /// Whether a result of its last sync is a hook's.
    pub fn is_hook(&self, key: &Key) -> bool {
        self.hooks.iter().any(|(name, _)| name == key.name())
    }
}
