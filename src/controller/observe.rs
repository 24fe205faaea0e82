//! Reads the current state of a set, its applications and git into an `ObservedSet`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::discovery::Scope;
use kube::{Api, Client};
use rollcheck_cluster::backend::{RUN_LABEL, argocd_resource};
use rollcheck_cluster::git;
use rollcheck_core::argocd;
use rollcheck_core::history::{Application, Key};
use rollcheck_core::trace::{ApplicationHistory, Excuses, Moment, Objects, Repository};
use serde_json::Value;

use super::Error;
use super::observed::{Member, ObservedSet};
use crate::record::{Clusters, Renderer};

/// The cluster, run and repository that the controller works on.
#[derive(Clone)]
pub struct Site {
    pub client: Client,
    /// The namespace of Argo CD.
    pub namespace: String,
    pub id: String,
    pub repository_dir: PathBuf,
    pub repository_url: String,
    pub renderer: Arc<Renderer>,
}

impl Site {
    pub fn api(&self, kind: &str) -> Api<DynamicObject> {
        Api::namespaced_with(self.client.clone(), &self.namespace, &argocd_resource(kind))
    }

    pub fn selector(&self) -> String {
        format!("{RUN_LABEL}={}", self.id)
    }

    pub async fn list(&self, kind: &str) -> Result<Vec<Value>, Error> {
        let listed = self.api(kind).list(&ListParams::default().labels(&self.selector())).await?;
        Ok(listed.into_iter().filter_map(|object| serde_json::to_value(object).ok()).collect())
    }
}

/// Caches only what can be read again, so a restart loses nothing.
pub struct Observer {
    site: Site,
    repository: Repository,
    commits: Vec<(String, String)>,
    clusters: Clusters,
    served: HashMap<(String, String), (ApiResource, Scope)>,
}

impl Observer {
    pub fn new(site: &Site) -> Self {
        Self {
            site: site.clone(),
            repository: Repository::new(&site.repository_url),
            commits: Vec::new(),
            clusters: Clusters::new(site.client.clone(), &site.namespace),
            served: HashMap::new(),
        }
    }

    async fn read_git(&mut self) -> Result<(), Error> {
        self.commits = git::log(&self.site.repository_dir).await?;
        for (name, sha) in self.commits.iter().skip(self.repository.head()) {
            self.repository.commit(name, sha);
        }
        Ok(())
    }

    async fn member(&mut self, mut view: Application, spec: &Value) -> Result<Member, Error> {
        self.clusters.name(&mut view).await?;
        for commit in 1..=self.commits.len() {
            if self.repository.output(&view, commit).is_none() {
                self.repository.note(&self.site.renderer.render(&view, spec, &self.commits[..commit]).await?);
            }
        }
        let mut app = ApplicationHistory::default();
        app.compared_commit = self.repository.read_at(&view.sources, &view.compared.commits);
        app.output = self.repository.output(&view, app.compared_commit).cloned();
        app.view = view;
        Ok(Member { app, retry: spec["syncPolicy"]["retry"].clone() })
    }

    pub async fn look(&mut self, set: &Value) -> Result<ObservedSet<'_>, Error> {
        let (applications, projects) =
            tokio::try_join!(self.site.list("Application"), self.site.list("AppProject"))?;
        // Git comes last, so that every commit that an application names is known.
        self.read_git().await?;
        let view = argocd::set(set);
        let mut members = Vec::new();
        for raw in &applications {
            let application = argocd::application(raw);
            if application.set.as_ref() == Some(&view.name) && !application.deleting {
                members.push(self.member(application, &raw["spec"]).await?);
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
            prune: argocd::takeover_note(set)["automated"]["prune"] == true,
            members,
            windows: projects
                .iter()
                .map(argocd::project)
                .map(|project| (project.name, project.windows))
                .collect(),
            repository: &self.repository,
            objects,
            now: jiff::Timestamp::now(),
        })
    }

    /// Records what could excuse an OutOfSync resource: its kind is not served, or it is surplus and has annotations.
    async fn examine(&mut self, key: &Key, is_surplus: bool, objects: &mut Objects) -> Result<(), Error> {
        let kind = (key.group().to_owned(), key.kind().to_owned());
        if !self.served.contains_key(&kind)
            && let Some((resource, capabilities)) =
                crate::record::discover(&self.site.client, key.group(), key.kind()).await?
        {
            self.served.insert(kind.clone(), (resource, capabilities.scope));
        }
        objects.serve(key.group(), key.kind(), self.served.contains_key(&kind));
        let Some((resource, scope)) = self.served.get(&kind).filter(|_| is_surplus) else { return Ok(()) };
        let api: Api<DynamicObject> = match scope {
            Scope::Cluster => Api::all_with(self.site.client.clone(), resource),
            Scope::Namespaced => Api::namespaced_with(self.site.client.clone(), key.namespace(), resource),
        };
        if let Some(raw) = api.get_opt(key.name()).await?.and_then(|live| serde_json::to_value(live).ok()) {
            objects.observe(&argocd::object(key.clone(), &raw), Moment::default());
        }
        Ok(())
    }
}
