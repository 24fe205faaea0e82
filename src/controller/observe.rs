//! Reads the current state of a set, its applications and git into an `ObservedSet`.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use kube::Api;
use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::discovery::Scope;
use rollcheck_cluster::backend::{RUN_LABEL, argocd_resource};

use rollcheck_argocd::{self as argocd, AnyObject, ApplicationSet, Lenient, Projects};
use rollcheck_core::history::{Application, Key, Object, Set};
use rollcheck_core::trace::{ApplicationHistory, Excuses, Moment, Objects, Repository};
use serde_json::json;

use super::Error;
use super::observed::{Member, ObservedSet};
use crate::record::{Clients, Clusters, Journal, Renderer, global_projects};

/// The cluster, run and repository that the controller works on.
#[derive(Clone)]
pub struct Site {
    pub clients: Clients,
    /// The namespace of Argo CD.
    pub namespace: String,
    pub id: String,
    /// Read only for the commits, which it has in order across repositories and branches.
    pub journal: Arc<Journal>,
    pub renderer: Arc<Renderer>,
}

impl Site {
    pub fn api(&self, kind: &str) -> Api<DynamicObject> {
        Api::namespaced_with(self.clients.in_cluster.clone(), &self.namespace, &argocd_resource(kind))
    }

    pub fn selector(&self) -> String {
        format!("{RUN_LABEL}={}", self.id)
    }

    pub async fn list<T: Lenient>(&self, kind: &str) -> Result<Vec<T>, Error> {
        let listed = self.api(kind).list(&ListParams::default().labels(&self.selector())).await?;
        Ok(listed.into_iter().map(|object| argocd::read(&json!(object))).collect())
    }
}

/// Caches what can be read again. A restart loses only `resynced`, which costs one needless sync at most.
pub struct Observer {
    site: Site,
    repository: Repository,
    clusters: Clusters,
    resynced: Mutex<HashSet<String>>,
    served: HashMap<(String, String), (ApiResource, Scope)>,
}

impl Observer {
    pub fn new(site: &Site) -> Self {
        Self {
            site: site.clone(),
            repository: Repository::default(),
            clusters: Clusters::new(&site.clients, &site.namespace),
            resynced: Mutex::default(),
            served: HashMap::new(),
        }
    }

    async fn member(&mut self, application: &argocd::Application) -> Result<Member, Error> {
        let (mut view, spec) = (Application::from(application), &application.spec);
        self.clusters.name(&mut view).await?;
        for commit in 1..=self.repository.head() {
            if self.repository.output(&view, commit).is_none() {
                let rendering =
                    self.site.renderer.render(&view, spec, &self.repository.commits, commit).await?;
                self.repository.note(&rendering);
            }
        }
        let mut app = ApplicationHistory::default();
        app.compared_commit = self.repository.commits.read_at(&view.sources, &view.compared.commits);
        app.output = self.repository.output(&view, app.compared_commit).cloned();
        app.view = view;
        Ok(Member { app, retry: spec.sync_policy.retry.clone() })
    }

    pub async fn look(&mut self, set: &ApplicationSet) -> Result<ObservedSet<'_>, Error> {
        let (applications, all) = tokio::try_join!(
            self.site.list::<argocd::Application>("Application"),
            self.site.list("AppProject")
        )?;
        let globals = global_projects(&self.site.clients, &self.site.namespace).await?;
        let projects = Projects { all, globals, ..Projects::default() };
        // Git comes last, so that every commit that an application names is known.
        self.repository.commits = self.site.journal.state().trace.repository.commits.clone();
        let view = Set::from(set);
        let mut members = Vec::new();
        for application in &applications {
            if application.set() == Some(&view.name) && !application.metadata.is_deleting() {
                members.push(self.member(application).await?);
            }
        }

        let mut objects = Objects::default();
        for member in &members {
            for resource in member.view().out_of_sync() {
                let is_surplus = Excuses { repository: &self.repository, objects: &objects }
                    .is_surplus(&member.app, resource);
                self.examine(&resource.key, is_surplus, &mut objects).await?;
            }
        }
        Ok(ObservedSet {
            steps: view.strategy.steps,
            prune: set.takeover().is_some_and(|takeover| takeover.automated.prune),
            members,
            windows: projects
                .all
                .iter()
                .map(|project| (project.metadata.name.clone(), projects.effective(project).spec.sync_windows))
                .collect(),
            repository: &self.repository,
            objects,
            now: jiff::Timestamp::now(),
            resynced: &self.resynced,
        })
    }

    /// Records what could excuse an OutOfSync resource: its kind is not served, or it is surplus and has annotations.
    async fn examine(&mut self, key: &Key, is_surplus: bool, objects: &mut Objects) -> Result<(), Error> {
        let (kind, client) =
            ((key.api().to_owned(), key.kind().to_owned()), self.site.clients.get(key.is_remote()));
        if !self.served.contains_key(&kind)
            && let Some((resource, capabilities)) =
                crate::record::discover(&client, key.group(), key.kind()).await?
        {
            self.served.insert(kind.clone(), (resource, capabilities.scope));
        }
        objects.serve(key.api(), key.kind(), self.served.contains_key(&kind));
        let Some((resource, scope)) = self.served.get(&kind).filter(|_| is_surplus) else { return Ok(()) };
        let api: Api<DynamicObject> = match scope {
            Scope::Cluster => Api::all_with(client, resource),
            Scope::Namespaced => Api::namespaced_with(client, key.namespace(), resource),
        };
        if let Some(raw) = api.get_opt(key.name()).await?.map(|live| json!(live)) {
            let AnyObject { metadata, .. } = argocd::read(&raw);
            objects.observe(&Object::new(key.clone(), &metadata, &raw), Moment::default());
        }
        Ok(())
    }
}
