//! What is kept of the objects in a dump.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde_json::Value;

use crate::argocd::{self, list, string};
use crate::history::{Application, Claim, Key, Marks, Phase, ResultCode, Strategy, Window};
use crate::quote::Withheld;

const ROLLOUT_USER: &str = "applicationset-controller";

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub name: String,
    /// Empty in `argocd admin export`, for Argo CD's own.
    pub namespace: String,
}

#[derive(Debug, Clone, Default)]
pub struct Dump {
    pub(super) sets: BTreeMap<Id, Set>,
    pub apps: BTreeMap<Id, App>,
    pub(super) windows: HashMap<String, Vec<Window>>,
    /// The annotations of any other objects, by kind and name.
    pub(super) marks: HashMap<(String, String), Marks>,
    /// The newest timestamp in it.
    pub(super) newest: Timestamp,
    pub withheld: Withheld,
}

#[derive(Debug, Clone)]
pub(super) struct Set {
    pub strategy: Strategy,
    pub is_rolling: bool,
    pub error: Option<String>,
    pub created: Timestamp,
    pub has_conditions: bool,
    pub is_deleting: bool,
    pub entries: HashMap<String, Entry>,
    /// The applications that its status lists.
    pub listed: Vec<String>,
}

/// One application in `status.applicationStatus`.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub claim: Claim,
    pub since: Timestamp,
    pub target: Vec<String>,
    /// Until 3.3, the controller restarts whatever is OutOfSync. Only that one ends its messages with a full stop.
    pub is_of_older_controller: bool,
}

/// The messages in `view` are safe to print.
#[derive(Debug, Clone)]
pub struct App {
    pub id: Id,
    pub view: Application,
    pub(super) created: Timestamp,
    pub(super) compared: Timestamp,
    /// When its last sync began, and its latest attempt ended.
    pub(super) began: Timestamp,
    pub(super) ended: Timestamp,
    pub(super) deleted: Timestamp,
    pub(super) health_changed: Timestamp,
    /// An earlier sync has already succeeded with what it is compared with.
    pub(super) has_deployed: bool,
    pub(super) awaits_refresh: bool,
    pub(super) finalizers: Vec<String>,
    /// What its last sync was asked to do, as its state tells it.
    pub(super) last: LastRequest,
    pub(super) live_hooks: Vec<String>,
    /// The names of its last sync's hooks, with their phases.
    pub(super) hooks: Vec<(String, String)>,
    pub(super) asks_to_confirm: bool,
    /// The Applications among its resources, with their waves.
    pub(super) children: Vec<(i64, Key)>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct LastRequest {
    pub is_by_rollout: bool,
    pub names_revision: bool,
    pub is_partial: bool,
    pub prunes: bool,
    pub was_retried: bool,
    /// Below zero for no limit.
    pub retry_limit: i64,
}

fn time(value: &Value) -> Timestamp {
    value.as_str().and_then(|text| text.parse().ok()).unwrap_or_default()
}

impl Id {
    pub fn of(raw: &Value) -> Self {
        Self { name: string(&raw["metadata"]["name"]), namespace: string(&raw["metadata"]["namespace"]) }
    }
}

impl Dump {
    /// A later version of an object replaces an earlier one.
    pub fn add(&mut self, raw: &Value) {
        let (id, kind) = (Id::of(raw), raw["kind"].as_str().unwrap_or_default());
        let is_argocd = raw["apiVersion"].as_str().is_none_or(|api| api.starts_with(argocd::GROUP));
        match kind {
            "ApplicationSet" if is_argocd => {
                let set = Set::read(raw, &mut self.withheld);
                self.newest = set.entries.values().map(|entry| entry.since).fold(self.newest, Timestamp::max);
                self.sets.insert(id, set);
            }
            "Application" if is_argocd => {
                let app = App::read(id.clone(), raw, &mut self.withheld);
                self.newest = self.newest.max(app.compared).max(app.last_activity());
                self.apps.insert(id, app);
            }
            "AppProject" if is_argocd => drop(self.windows.insert(id.name, argocd::project(raw).windows)),
            _ => drop(self.marks.insert(
                (kind.to_owned(), id.name),
                Marks::read(|name| raw["metadata"]["annotations"][name].as_str()),
            )),
        }
    }

    pub fn remove(&mut self, kind: &str, id: &Id) {
        match kind {
            "ApplicationSet" => drop(self.sets.remove(id)),
            "Application" => drop(self.apps.remove(id)),
            _ => drop(self.windows.remove(&id.name)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty() && self.apps.is_empty()
    }

    /// Each set's applications. An export has no owner references, so the set's own status counts too.
    pub(super) fn members(&self) -> BTreeMap<Id, Vec<&App>> {
        let beside = |id: &Id, name: &String| Id { name: name.clone(), namespace: id.namespace.clone() };
        let listed =
            self.sets.iter().flat_map(|(id, set)| set.listed.iter().map(move |name| (beside(id, name), id)));
        let listed = HashMap::<Id, &Id>::from_iter(listed);
        let mut members = BTreeMap::from_iter(self.sets.keys().map(|id| (id.clone(), Vec::new())));
        for (id, app) in &self.apps {
            if let Some(owner) = app
                .view
                .set
                .as_ref()
                .map(|name| beside(id, name))
                .or_else(|| listed.get(id).copied().cloned())
            {
                members.entry(owner).or_default().push(app);
            }
        }
        members
    }

    pub(super) fn child(&self, key: &Key) -> Option<&App> {
        let id = |namespace: &str| Id { name: key.name().to_owned(), namespace: namespace.to_owned() };
        self.apps.get(&id(key.namespace())).or_else(|| self.apps.get(&id("")))
    }
}

impl Set {
    fn read(raw: &Value, withheld: &mut Withheld) -> Self {
        let (view, status) = (argocd::set(raw), &raw["status"]);
        let entries = list(&status["applicationStatus"]).iter().map(|entry| {
            let read = Entry {
                claim: string(&entry["status"]).into(),
                since: time(&entry["lastTransitionTime"]),
                target: list(&entry["targetRevisions"]).iter().map(string).collect(),
                is_of_older_controller: string(&entry["message"]).ends_with('.'),
            };
            (string(&entry["application"]), read)
        });
        let entries = HashMap::from_iter(entries);
        let mut listed = Vec::from_iter(
            list(&status["resources"]).iter().map(|own| string(&own["name"])).chain(entries.keys().cloned()),
        );
        listed.sort();
        listed.dedup();
        Self {
            strategy: view.strategy,
            is_rolling: raw["spec"]["strategy"]["type"] == "RollingSync",
            error: view.error.map(|message| withheld.brief(&message)),
            created: time(&raw["metadata"]["creationTimestamp"]),
            has_conditions: !list(&status["conditions"]).is_empty(),
            is_deleting: raw["metadata"]["deletionTimestamp"].is_string(),
            entries,
            listed,
        }
    }
}

impl App {
    fn read(id: Id, raw: &Value, withheld: &mut Withheld) -> Self {
        let (metadata, status) = (&raw["metadata"], &raw["status"]);
        let (state, mut view) = (&status["operationState"], argocd::application(raw));
        // No answer shows what a resource that synced had to say, and there are many of those.
        let results = view.state.iter_mut().flat_map(|state| &mut state.results);
        let synced =
            results.filter(|result| result.status == ResultCode::Synced && result.phase == Phase::Succeeded);
        synced.for_each(|result| result.message.clear());
        view.edit_messages(|message| withheld.brief(message));
        let (resources, sync) = (list(&status["resources"]), &state["operation"]["sync"]);
        let children =
            resources.iter().filter(|own| own["kind"] == "Application" && own["group"] == argocd::GROUP);
        let child = |own: &Value| {
            Key::new(argocd::GROUP, "Application", &string(&own["namespace"]), &string(&own["name"]))
        };
        let hooks = list(&state["syncResult"]["resources"]).iter().filter(|own| own["hookType"].is_string());
        Self {
            created: time(&metadata["creationTimestamp"]),
            compared: time(&status["reconciledAt"]),
            began: time(&state["startedAt"]),
            ended: time(&state["finishedAt"]),
            deleted: time(&metadata["deletionTimestamp"]),
            health_changed: time(&status["health"]["lastTransitionTime"]),
            has_deployed: list(&status["history"]).last().is_some_and(|own| {
                ["revision", "revisions"]
                    .iter()
                    .any(|key| !own[key].is_null() && own[key] == status["sync"][key])
            }),
            awaits_refresh: metadata["annotations"][argocd::REFRESH].is_string(),
            finalizers: list(&metadata["finalizers"]).iter().map(string).collect(),
            last: LastRequest {
                is_by_rollout: state["operation"]["initiatedBy"]["username"] == ROLLOUT_USER,
                names_revision: !sync["revision"].is_null() || !sync["revisions"].is_null(),
                is_partial: !list(&sync["resources"]).is_empty(),
                prunes: sync["prune"] == true,
                was_retried: state["retryCount"].as_u64().is_some_and(|count| count > 0),
                retry_limit: state["operation"]["retry"]["limit"].as_i64().unwrap_or(0),
            },
            live_hooks: resources
                .iter()
                .filter(|own| own["hook"] == true)
                .map(|own| string(&own["name"]))
                .collect(),
            hooks: hooks.map(|own| (string(&own["name"]), string(&own["hookType"]))).collect(),
            asks_to_confirm: resources.iter().any(|own| own["requiresDeletionConfirmation"] == true)
                && !view.deletion_approved,
            children: children.map(|own| (own["syncWave"].as_i64().unwrap_or(0), child(own))).collect(),
            id,
            view,
        }
    }

    pub(super) fn last_activity(&self) -> Timestamp {
        self.created.max(self.began).max(self.ended).max(self.deleted).max(self.health_changed)
    }
}
