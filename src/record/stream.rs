//! One watch: the objects of one kind in one namespace, turned into events.

use std::collections::{BTreeMap, HashMap};
use std::pin::pin;
use std::sync::Arc;

use futures::future::BoxFuture;
use futures::{AsyncBufReadExt, StreamExt, stream};
use kube::Api;
use kube::api::{ApiResource, DynamicObject, ListParams, WatchParams};
use kube::core::{Request, Status};
use rollcheck_argocd::{self as argocd, AnyObject, ApplicationSet, Managers, Metadata, SetStatus};
use rollcheck_core::history::{Application, Claim, Event, Key, Object, Project};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::Mutex;

use super::renderings::{Renderings, Spec};
use super::wire::{Identity, List, MetadataOnly, WatchEvent, parse};
use super::{Clients, Clusters, Error, Journal, LastSeen, global_projects};

/// Events that have piled up are taken together, so that their applications are rendered side by side.
const BATCH: usize = 256;

/// How often a kind whose CRD was deleted is looked for.
const ASK_FOR_KIND: std::time::Duration = std::time::Duration::from_millis(250);

/// Follows the run's id in the name of a witness, which is no part of the scenario and is not recorded.
pub const WITNESS: &str = "-rollcheck-witness-";

/// What a stream covers.
#[derive(Debug, Clone)]
pub struct Scope {
    pub resource: ApiResource,
    /// Empty for a kind that has none, and for a watch of every namespace.
    pub namespace: String,
    pub id: String,
    pub is_remote: bool,
}

impl Scope {
    pub fn api(&self, clients: &Clients) -> Api<DynamicObject> {
        let client = clients.get(self.is_remote);
        match self.namespace.as_str() {
            "" => Api::all_with(client, &self.resource),
            namespace => Api::namespaced_with(client, namespace, &self.resource),
        }
    }

    /// Clusters are shared, so an object belongs to the run only if its name or namespace contains the run's id.
    pub fn includes(&self, name: &str) -> bool {
        let is_witness = name.strip_prefix(&self.id).is_some_and(|rest| rest.starts_with(WITNESS));
        (self.namespace.contains(&self.id) || name.contains(&self.id)) && !is_witness
    }

    pub fn key(&self, name: &str) -> Key {
        self.key_in(&self.namespace, name)
    }

    pub fn key_in(&self, namespace: &str, name: &str) -> Key {
        Key::new(&self.resource.group, &self.resource.kind, namespace, name).on(self.is_remote)
    }

    pub fn covers(&self, key: &Key) -> bool {
        self.key(key.name()) == if self.namespace.is_empty() { key.without_namespace() } else { key.clone() }
    }
}

/// What a run's streams have in common.
pub struct Shared {
    pub renderings: Arc<Mutex<Renderings>>,
    pub clusters: Arc<Mutex<Clusters>>,
    /// Makes sure that some stream watches this object.
    pub cover: Box<dyn Fn(Key) -> BoxFuture<'static, Result<(), Error>> + Send + Sync>,
}

/// What was last logged of an object, so that only changes are logged.
#[derive(Default)]
struct Logged {
    object: Object,
    view: Option<Event>,
    claims: BTreeMap<String, Claim>,
    managers: Managers,
}

/// One version of one of the run's objects.
struct Version {
    key: Key,
    raw: Value,
    is_gone: bool,
    is_hydrating: bool,
    /// Set only for an Application that still exists.
    application: Option<Spec>,
}

pub struct Stream {
    scope: Scope,
    api: Api<DynamicObject>,
    clients: Clients,
    journal: Arc<Journal>,
    logged: HashMap<Key, Logged>,
    /// The sources and namespace with which each Application was last rendered.
    rendered: HashMap<Key, [String; 2]>,
    position: String,
    listed: Vec<Box<RawValue>>,
}

impl Stream {
    /// Lists first: with an old etcd, a watch that names no version can fail.
    pub async fn open(scope: Scope, clients: &Clients, journal: Arc<Journal>) -> Result<Self, Error> {
        let api = scope.api(clients);
        let (position, listed) = list(&api, &scope).await?;
        let (clients, logged, rendered) = (clients.clone(), HashMap::new(), HashMap::new());
        Ok(Self { scope, api, clients, journal, logged, rendered, position, listed })
    }

    async fn observe_listed(&mut self, shared: &Shared) -> Result<(), Error> {
        let mut versions = Vec::new();
        for object in std::mem::take(&mut self.listed) {
            versions.extend(self.read(&object, false)?);
        }
        self.observe_all(versions, shared).await
    }

    pub async fn follow(mut self, shared: &Shared) -> Result<(), Error> {
        self.observe_listed(shared).await?;
        let plural = self.scope.resource.plural.clone();
        let unreadable = Error::reading(&plural);
        let run_id = memchr::memmem::Finder::new(&self.scope.id).into_owned();
        let mut has_seen_nothing = self.logged.is_empty();
        'watch: loop {
            let request =
                Request::new(self.api.resource_url()).watch(&WatchParams::default(), &self.position);
            let request = request.map_err(|cause| unreadable(kube::Error::BuildRequest(cause)))?;
            let body = self.api.clone().into_client().request_stream(request).await.map_err(&unreadable)?;
            // A watch that is cut goes on from its last version, and misses nothing.
            let lines = stream::unfold(Box::pin(body), async |mut body| {
                let mut line = Vec::new();
                (body.read_until(b'\n', &mut line).await.is_ok() && line.ends_with(b"\n"))
                    .then_some((line, body))
            });
            let mut batches = pin!(lines.ready_chunks(BATCH));
            while let Some(lines) = batches.next().await {
                let mut versions = Vec::new();
                // Most events on a shared cluster belong to other runs, and are skipped unread. Bookmarks still
                // keep the position up to date.
                let is_write = |line: &[u8]| line.starts_with(br#"{"type":"MODIFIED""#);
                for line in lines {
                    let may_begin_again = std::mem::take(&mut has_seen_nothing);
                    if is_write(&line) && run_id.find(&line).is_none() {
                        continue;
                    }
                    let WatchEvent { r#type, object } = parse(&line).map_err(&unreadable)?;
                    // For a new kind, the API server's cache may start after our list and refuse its version.
                    // Nothing has been recorded yet, so listing again loses no event.
                    if r#type == "ERROR" && may_begin_again {
                        (self.position, self.listed) = list(&self.api, &self.scope).await?;
                        self.observe_listed(shared).await?;
                        continue 'watch;
                    }
                    if r#type == "ERROR" {
                        let status: Box<Status> = parse(object.get().as_bytes()).map_err(&unreadable)?;
                        self.journal
                            .log(Event::Gap { stream: plural.clone(), cause: status.message.clone() });
                        return Err(unreadable(kube::Error::Api(status)));
                    }
                    versions.extend(self.read(object, r#type == "DELETED")?);
                }
                self.observe_all(versions, shared).await?;
            }
            has_seen_nothing = false;
            // The deletion of a CRD takes all of its objects, and then ends the watch.
            let group = &self.scope.resource.group;
            if self.logged.is_empty() && !argocd::is_kubernetes_group(group) && group != argocd::GROUP {
                self.list_once_served().await?;
                self.observe_listed(shared).await?;
                has_seen_nothing = self.logged.is_empty();
            }
        }
    }

    async fn list_once_served(&mut self) -> Result<(), Error> {
        let (subject, mut was_served) = (self.scope.key(""), true);
        loop {
            let listed = match list(&self.api, &self.scope).await {
                Err(error) if error.is_not_found() => None,
                listed => Some(listed?),
            };
            if listed.is_some() != std::mem::replace(&mut was_served, listed.is_some()) {
                let (group, kind) = (subject.api().to_owned(), subject.kind().to_owned());
                self.journal.log(Event::Kind { group, kind, served: was_served });
            }
            if let Some(listed) = listed {
                (self.position, self.listed) = listed;
                return Ok(());
            }
            tokio::time::sleep(ASK_FOR_KIND).await;
        }
    }

    /// Only the run's own objects are read in full.
    fn read(&mut self, object: &RawValue, is_gone: bool) -> Result<Option<Version>, Error> {
        let (json, unreadable) = (object.get().as_bytes(), Error::reading(&self.scope.resource.plural));
        let MetadataOnly { metadata: Identity { name, namespace, resource_version } } =
            parse(json).map_err(&unreadable)?;
        if resource_version.parse::<u64>().ok() > self.position.parse().ok() {
            self.position = resource_version;
        }
        // A bookmark has no name.
        let Some(name) = name.filter(|name| !name.is_empty() && self.scope.includes(name)) else {
            return Ok(None);
        };
        let key = self.scope.key_in(&namespace.unwrap_or_default(), &name);
        let raw = parse::<Value>(json).map_err(unreadable)?;
        let mut is_hydrating = false;
        let application = (key.is_argocd("Application") && !is_gone).then(|| {
            let application: argocd::Application = argocd::read(&raw);
            is_hydrating = application.is_hydrating();
            (Application::from(&application), application.spec)
        });
        Ok(Some(Version { key, raw, is_gone, is_hydrating, application }))
    }

    async fn observe_all(&mut self, versions: Vec<Version>, shared: &Shared) -> Result<(), Error> {
        if !versions.is_empty() && self.journal.state().trace.header.options.hydrates() {
            shared.renderings.lock().await.add_hydrated().await?;
        }
        let mut specs = Vec::new();
        for Version { key, application, .. } in &versions {
            let Some((view, spec)) = application else {
                self.rendered.remove(key);
                continue;
            };
            let input = [view.spec.clone(), view.namespace.clone()];
            if self.rendered.insert(key.clone(), input.clone()) != Some(input) {
                specs.push((view.clone(), spec.clone()));
            }
        }
        let mut renderings = None;
        if !specs.is_empty() {
            renderings.insert(shared.renderings.lock().await).add_specs(specs).await?;
        }
        for version in versions {
            self.observe(version, shared).await?;
        }
        drop(renderings);
        Ok(())
    }

    async fn observe(&mut self, version: Version, shared: &Shared) -> Result<(), Error> {
        let Version { key, raw, is_gone, is_hydrating, application } = version;
        let is_namesake = |other: &Key| other.name() == key.name() && *other != key;
        if self.scope.namespace.is_empty()
            && !key.namespace().is_empty()
            && self.logged.keys().any(is_namesake)
        {
            return Err(Error::Namesakes(key.to_string()));
        }
        let AnyObject { metadata, .. } = argocd::read(&raw);
        let mut set_status = SetStatus::default();
        let view = if let Some((mut view, _)) = application {
            shared.clusters.lock().await.name(&mut view).await?;
            Some(Event::Application(Box::new(view)))
        } else if key.is_argocd("ApplicationSet") {
            let set: ApplicationSet = argocd::read(&raw);
            set_status = set.status.clone();
            Some(Event::Set((&set).into()))
        } else if key.is_argocd("AppProject") && !is_gone {
            let globals = global_projects(&self.clients, key.namespace()).await?;
            Some(Event::Project(Project::new(&argocd::read(&raw), &globals)))
        } else {
            None
        };
        // Pods and the like that a Kubernetes controller makes are no writes of Argo CD's.
        let mut owners = metadata.owner_references.iter();
        let is_derived =
            owners.any(|owner| owner.controller && !owner.api_version.starts_with(argocd::GROUP));
        let rv = metadata.rv();

        let mut events = Vec::new();
        if is_gone {
            if let Some(logged) = self.logged.remove(&key) {
                events.extend(claim_changes(&logged.claims, &BTreeMap::new()));
                events.push(Event::Gone { key: key.clone(), rv });
            }
        } else if !is_derived {
            events = self.differences(&key, &raw, &metadata, view, &set_status);
        }
        for event in &events {
            if let Event::Application(view) = event {
                // The checker must know whether each kind is served before it reads this event, so log that first.
                let results = view.results().iter().map(|result| &result.key);
                for key in view.resources.iter().map(|resource| &resource.key).chain(results) {
                    (shared.cover)(key.clone()).await?;
                }
            }
        }
        let (awaits_refresh, has_error) = (metadata.awaits_refresh(), set_status.error().is_some());
        let seen = LastSeen { rv, is_gone, awaits_refresh, has_error, is_hydrating, versions: 0 };
        self.journal.observe(key.clone(), seen, events);
        self.journal.snapshot(&key, raw, is_gone);
        Ok(())
    }

    fn differences(
        &mut self,
        key: &Key,
        raw: &Value,
        metadata: &Metadata,
        view: Option<Event>,
        set_status: &SetStatus,
    ) -> Vec<Event> {
        let logged = self.logged.entry(key.clone()).or_default();
        let mut events = Vec::new();
        let (mut object, managers) = (Object::new(key.clone(), metadata, raw), Managers::of(raw));
        object.manager = match object.digest == logged.object.digest {
            true => logged.object.manager.clone(),
            false => managers.writer_since(&logged.managers),
        };
        (logged.object.rv, logged.managers) = (object.rv, managers);
        if logged.object != object {
            logged.object = object.clone();
            events.push(Event::Object(object));
        }

        // A new resource version alone is no change.
        if let (Some(Event::Application(before)), Some(Event::Application(view))) = (&mut logged.view, &view)
        {
            before.rv = view.rv;
        }
        if logged.view != view {
            events.extend(view.clone());
            logged.view = view;
        }

        let entries = set_status.application_status.iter();
        let claims = entries.map(|entry| (entry.application.clone(), entry.status.clone())).collect();
        events.extend(claim_changes(&logged.claims, &claims));
        logged.claims = claims;
        events
    }
}

/// The list's resource version, and its objects.
async fn list(api: &Api<DynamicObject>, scope: &Scope) -> Result<(String, Vec<Box<RawValue>>), Error> {
    let list = async {
        let request = Request::new(api.resource_url()).list(&ListParams::default());
        api.clone().into_client().request::<List>(request.map_err(kube::Error::BuildRequest)?).await
    };
    let List { metadata, items } = list.await.map_err(Error::reading(&scope.resource.plural))?;
    Ok((metadata.resource_version, items.unwrap_or_default()))
}

fn claim_changes(before: &BTreeMap<String, Claim>, after: &BTreeMap<String, Claim>) -> Vec<Event> {
    let dropped = before.keys().filter(|name| !after.contains_key(*name));
    let changed = after.keys().filter(|name| before.get(*name) != after.get(*name));
    let claim = |name: &String| Event::Claim { application: name.clone(), status: after.get(name).cloned() };
    dropped.chain(changed).map(claim).collect()
}
