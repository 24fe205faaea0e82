//! The run's API servers, and what Argo CD's settings say of clusters and projects.

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::api::ListParams;
use kube::{Api, Client};
use rollcheck_argocd::{GlobalProject, SECRET_TYPE, cluster_address};
use rollcheck_core::history::Application;

use super::Error;

/// The name that Argo CD has for the run's second cluster.
pub const REMOTE_NAME: &str = "remote";

/// The API servers of one run.
#[derive(Clone)]
pub struct Clients {
    /// Of Argo CD's own cluster.
    pub in_cluster: Client,
    /// Of the second cluster, with the URL that Argo CD has for it.
    pub remote: Option<(Client, String)>,
}

impl Clients {
    pub fn single(in_cluster: Client) -> Self {
        Self { in_cluster, remote: None }
    }

    pub fn get(&self, is_remote: bool) -> Client {
        self.remote.as_ref().filter(|_| is_remote).map_or(&self.in_cluster, |(client, _)| client).clone()
    }

    /// Each value of `is_remote` for which there is a cluster.
    pub fn places(&self) -> impl Iterator<Item = bool> + Clone + use<> {
        [false].into_iter().chain(self.remote.is_some().then_some(true))
    }
}

pub async fn global_projects(clients: &Clients, argocd_namespace: &str) -> Result<Vec<GlobalProject>, Error> {
    let settings = Api::<ConfigMap>::namespaced(clients.get(false), argocd_namespace).get("argocd-cm").await;
    let settings = settings.map_err(Error::reading("Argo CD's settings"))?.data.unwrap_or_default();
    Ok(settings.get(GlobalProject::KEY).map(|setting| GlobalProject::read_all(setting)).unwrap_or_default())
}

/// The clusters that Argo CD has Secrets for, by name and URL. Nothing else of those Secrets is kept.
pub struct Clusters {
    secrets: Api<Secret>,
    known: Option<Vec<[String; 2]>>,
    remote: Option<String>,
}

impl Clusters {
    pub fn new(clients: &Clients, argocd_namespace: &str) -> Self {
        let remote = clients.remote.as_ref().map(|(_, url)| url.clone());
        Self { secrets: Api::namespaced(clients.in_cluster.clone(), argocd_namespace), known: None, remote }
    }

    /// Drops the cache, since a cluster's Secret may have been edited.
    pub fn forget(&mut self) {
        self.known = None;
    }

    pub async fn name(&mut self, view: &mut Application) -> Result<(), Error> {
        let mut is_named = |known: &Vec<[String; 2]>| {
            view.name_cluster(known.iter().map(|names| names.each_ref().map(String::as_str)))
        };
        if !self.known.as_ref().is_some_and(&mut is_named) {
            let known = self.list().await?;
            is_named(self.known.insert(known));
        }
        if let Some(url) = &self.remote {
            view.place_on([REMOTE_NAME, url]);
        }
        Ok(())
    }

    async fn list(&self) -> Result<Vec<[String; 2]>, Error> {
        let listed =
            self.secrets.list(&ListParams::default().labels(&format!("{SECRET_TYPE}=cluster"))).await;
        let names = |secret: Secret| {
            let data = secret.data.unwrap_or_default();
            ["name", "server"].map(|field| {
                let bytes = data.get(field).map_or(&[][..], |value| &value.0);
                cluster_address(String::from_utf8_lossy(bytes))
            })
        };
        Ok(listed
            .map_err(Error::reading("the Secrets that name Argo CD's clusters"))?
            .into_iter()
            .map(names)
            .collect())
    }
}
