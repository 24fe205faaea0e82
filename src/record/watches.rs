//! Keeps a watch on every kind of object that the run's applications mention.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, try_join_all};
use kube::Client;
use kube::api::{ApiResource, GroupVersionKind, ListParams};
use kube::discovery::{self, ApiCapabilities, Scope as Reach};
use rollcheck_cluster::backend::argocd_resource;
use rollcheck_core::history::{ALWAYS_WATCHED, Event, Key};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::renderings::Renderings;
use super::stream::{Scope, Shared, Stream};
use super::{Clients, Clusters, Error, Journal, LastSeen, Renderer};

/// The key of an object, less its name.
type Subject = Key;

#[derive(Clone)]
pub struct Watches {
    clients: Clients,
    journal: Arc<Journal>,
    id: String,
    /// `None` for a kind that the cluster does not serve.
    scopes: Arc<Mutex<BTreeMap<Subject, Option<Scope>>>>,
    pub renderings: Arc<Mutex<Renderings>>,
    pub clusters: Arc<Mutex<Clusters>>,
    stop: CancellationToken,
}

impl Watches {
    /// The watches run until `stop` is cancelled.
    pub async fn start(
        clients: Clients,
        journal: Arc<Journal>,
        renderer: Arc<Renderer>,
        stop: CancellationToken,
    ) -> Result<Self, Error> {
        let header = journal.state().trace.header.clone();
        let renderings = Arc::new(Mutex::new(Renderings::new(renderer, journal.clone())));
        let clusters = Arc::new(Mutex::new(Clusters::new(&clients, &header.namespace)));
        let watches = Self {
            clients,
            journal,
            id: header.id.clone(),
            scopes: Arc::default(),
            renderings,
            clusters,
            stop,
        };
        // One watch for all namespaces keeps the applications' events in order.
        let home = if header.options.has_other_namespaces() { &String::new() } else { &header.namespace };
        let of_argocd = [("AppProject", &header.namespace), ("ApplicationSet", home), ("Application", home)]
            .map(|(kind, namespace)| (argocd_resource(kind), namespace, false));
        let common = watches.clients.places().flat_map(|is_remote| {
            ALWAYS_WATCHED.map(|(group, kind)| {
                (ApiResource::from_gvk(&GroupVersionKind::gvk(group, "v1", kind)), &header.id, is_remote)
            })
        });
        let opening = of_argocd.into_iter().chain(common).map(|(resource, namespace, is_remote)| {
            let scope = Scope { resource, namespace: namespace.clone(), id: header.id.clone(), is_remote };
            let (subject, watches) = (scope.key(""), &watches);
            async move { watches.open(scope.clone()).await.map(|()| (subject, Some(scope))) }
        });
        let opened = try_join_all(opening).await?;
        watches.scopes.lock().await.extend(opened);
        Ok(watches)
    }

    /// Makes sure that `key` is watched, or recorded as being of a kind that is not served.
    pub async fn cover(&self, key: &Key) -> Result<(), Error> {
        let subject = Key::new(key.api(), key.kind(), key.namespace(), "");
        let mut scopes = self.scopes.lock().await;
        if !scopes.contains_key(&subject) {
            let scope = self.try_open(&subject, &scopes).await?;
            if scope.is_none() {
                self.log_kind(&subject, false);
            }
            scopes.insert(subject, scope);
        }
        Ok(())
    }

    /// Returns once the history holds every write that the cluster had accepted when this was called.
    pub async fn catch_up(&self) -> Result<(), Error> {
        let mut scopes = self.scopes.lock().await;
        let unserved: Vec<_> =
            scopes.iter().filter(|(_, scope)| scope.is_none()).map(|(subject, _)| subject.clone()).collect();
        for subject in unserved {
            if let Some(scope) = self.try_open(&subject, &scopes).await? {
                self.log_kind(&subject, true);
                scopes.insert(subject, Some(scope));
            }
        }
        let served: Vec<Scope> = scopes.values().flatten().cloned().collect();
        drop(scopes);
        try_join_all(served.iter().map(|scope| self.catch_up_with(scope))).await.map(drop)
    }

    async fn catch_up_with(&self, scope: &Scope) -> Result<(), Error> {
        let list = scope.api(&self.clients).list_metadata(&ListParams::default()).await;
        let list = list.map_err(Error::reading(&scope.resource.plural));
        if list.as_ref().is_err_and(Error::is_not_found) {
            // Its CRD has been deleted, and so have all of its objects.
            let is_left = |(key, seen): (&Key, &LastSeen)| !seen.is_gone && scope.key(key.name()) == *key;
            self.journal.until(|state| !state.last_seen.iter().any(is_left)).await;
            return Ok(());
        }
        let list = list?;
        let number = |version: Option<String>| version.and_then(|text| text.parse::<u64>().ok()).unwrap_or(0);
        let listed_at = number(list.metadata.resource_version);
        let of_run = list.items.into_iter().filter_map(|item| {
            let name = item.metadata.name.filter(|name| scope.includes(name))?;
            Some((
                scope.key_in(&item.metadata.namespace.unwrap_or_default(), &name),
                number(item.metadata.resource_version),
            ))
        });
        let mut awaited: Vec<(Key, u64)> = of_run.collect();

        // An object that the journal has and the list lacks was deleted, so wait for that deletion too.
        let present: HashSet<Key> = awaited.iter().map(|(key, _)| key.clone()).collect();
        awaited.extend(self.journal.state().last_seen.iter().filter_map(|(key, seen)| {
            let is_stale = !seen.is_gone && seen.rv <= listed_at && !present.contains(key);
            (is_stale && scope.covers(key)).then(|| (key.clone(), seen.rv + 1))
        }));
        for (key, rv) in awaited {
            self.journal.until(|state| state.last_seen.get(&key).is_some_and(|seen| seen.rv >= rv)).await;
        }
        Ok(())
    }

    fn log_kind(&self, subject: &Subject, served: bool) {
        self.journal.log(Event::Kind {
            group: subject.api().to_owned(),
            kind: subject.kind().to_owned(),
            served,
        });
    }

    async fn try_open(
        &self,
        subject: &Subject,
        open: &BTreeMap<Subject, Option<Scope>>,
    ) -> Result<Option<Scope>, Error> {
        let (kind, namespace, is_remote) = (subject.kind(), subject.namespace(), subject.is_remote());
        let found = discover(&self.clients.get(is_remote), subject.group(), kind)
            .await
            .map_err(Error::reading(kind))?;
        let Some((resource, capabilities)) = found else { return Ok(None) };
        let namespace = if capabilities.scope == Reach::Cluster { "" } else { namespace };
        let scope = Scope { resource, namespace: namespace.to_owned(), id: self.id.clone(), is_remote };
        // A sync's results name a namespace even for kinds that have none.
        if !open.values().flatten().any(|other| other.covers(&scope.key(""))) {
            self.open(scope.clone()).await?;
        }
        Ok(Some(scope))
    }

    /// Boxed, since a stream may itself open streams.
    fn open(&self, scope: Scope) -> BoxFuture<'_, Result<(), Error>> {
        Box::pin(async move {
            let stream = Stream::open(scope, &self.clients, self.journal.clone()).await?;
            let (watches, Self { renderings, clusters, journal, stop, .. }) = (self.clone(), self.clone());
            let cover = move |key: Key| {
                let watches = watches.clone();
                async move { watches.cover(&key).await }.boxed()
            };
            let shared = Shared { renderings, clusters, cover: Box::new(cover) };
            tokio::spawn(async move {
                if let Some(Err(error)) = stop.run_until_cancelled(stream.follow(&shared)).await {
                    journal.fail(error);
                }
            });
            Ok(())
        })
    }
}

/// `None` for a kind that the cluster does not serve.
pub async fn discover(
    client: &Client,
    group: &str,
    kind: &str,
) -> kube::Result<Option<(ApiResource, ApiCapabilities)>> {
    match discovery::group(client, group).await {
        Ok(found) => {
            Ok(found.resources_by_stability().into_iter().find(|(resource, _)| resource.kind == kind))
        }
        Err(kube::Error::Discovery(_)) => Ok(None),
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
        Err(cause) => Err(cause),
    }
}
