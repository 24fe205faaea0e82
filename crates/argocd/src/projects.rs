//! A project as Argo CD uses it: with what global projects, repositories and clusters add to it.

use crate::lenient::objects;
use crate::{AppProject, Destination, LabelSelector, Metadata, glob};

objects! {
    /// An entry of `globalProjects` in `argocd-cm`.
    GlobalProject { project_name: String, label_selector: LabelSelector }
}

/// A repository's Secret. `project` is empty unless it is scoped to one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Repository {
    pub url: String,
    pub project: String,
}

/// A cluster's Secret. `project` is empty unless it is scoped to one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cluster {
    pub name: String,
    pub server: String,
    pub project: String,
    /// Empty for all.
    pub namespaces: Vec<String>,
}

/// All that is known of the projects of one Argo CD, or of several in different namespaces.
#[derive(Debug, Clone, Default)]
pub struct Projects {
    pub all: Vec<AppProject>,
    pub globals: Vec<GlobalProject>,
    pub repositories: Vec<Repository>,
    pub clusters: Vec<Cluster>,
}

impl GlobalProject {
    /// The setting's key in `argocd-cm`.
    pub const KEY: &str = "globalProjects";

    /// Argo CD ignores a setting that it cannot read.
    pub fn read_all(setting: &str) -> Vec<Self> {
        crate::read(&serde_yaml::from_str(setting).unwrap_or_default())
    }

    /// The same, from the whole of `argocd-cm`.
    pub fn in_config_map(config_map: &serde_json::Value) -> Vec<Self> {
        Self::read_all(config_map["data"][Self::KEY].as_str().unwrap_or_default())
    }

    pub fn applies_to(&self, project: &Metadata) -> bool {
        self.project_name != project.name && self.label_selector.selects(&project.labels)
    }
}

impl Projects {
    /// The projects that an application in `namespace` can mean by `name`: those in its namespace, or else those that
    /// admit its namespace. An empty namespace, as in a manifest or an export, matches any.
    pub fn named<'a>(&'a self, namespace: &str, name: &str) -> Vec<&'a AppProject> {
        let named = self.all.iter().filter(|project| project.metadata.name == name);
        let (beside, elsewhere): (Vec<_>, Vec<_>) =
            named.partition(|project| may_be_same(&project.metadata.namespace, namespace));
        let admits = |project: &&AppProject| {
            project.spec.source_namespaces.iter().any(|pattern| glob::matches_or_regex(pattern, namespace))
        };
        if beside.is_empty() { elsewhere.into_iter().filter(admits).collect() } else { beside }
    }

    /// False where `permitOnlyProjectScopedClusters` keeps the project off the destination's cluster.
    pub fn admits_cluster(&self, project: &AppProject, destination: &Destination) -> bool {
        let mut scoped = self.clusters.iter().filter(|cluster| cluster.project == project.metadata.name);
        !project.spec.permit_only_project_scoped_clusters
            || scoped.any(|cluster| {
                destination.clusters().any(|given| given == cluster.name || given == cluster.server)
            })
    }

    /// The project with what its scoped repositories and clusters, and the global projects, add to it.
    pub fn effective(&self, project: &AppProject) -> AppProject {
        let AppProject { metadata, mut spec } = project.clone();
        for repository in self.repositories.iter().filter(|repository| repository.project == metadata.name) {
            spec.source_repos.get_or_insert_default().push(repository.url.clone());
        }
        for cluster in self.clusters.iter().filter(|cluster| cluster.project == metadata.name) {
            let namespaces =
                if cluster.namespaces.is_empty() { &["*".to_owned()][..] } else { &cluster.namespaces };
            spec.destinations.get_or_insert_default().extend(namespaces.iter().map(|namespace| {
                Destination {
                    server: cluster.server.clone(),
                    name: String::new(),
                    namespace: namespace.clone(),
                }
            }));
        }
        let globals = self.globals.iter().filter(|global| global.applies_to(&metadata));
        let find = |global: &GlobalProject| {
            let mut named = self.all.iter().filter(|other| other.metadata.name == global.project_name);
            named.find(|other| may_be_same(&other.metadata.namespace, &metadata.namespace))
        };
        // Argo CD stops at the first global project that does not exist.
        for global in globals.map_while(find).map(|global| global.spec.clone()) {
            append(&mut spec.source_repos, global.source_repos);
            append(&mut spec.destinations, global.destinations);
            append(&mut spec.namespace_resource_whitelist, global.namespace_resource_whitelist);
            spec.namespace_resource_blacklist.extend(global.namespace_resource_blacklist);
            spec.cluster_resource_whitelist.extend(global.cluster_resource_whitelist);
            spec.cluster_resource_blacklist.extend(global.cluster_resource_blacklist);
            spec.sync_windows.extend(global.sync_windows);
        }
        AppProject { metadata, spec }
    }
}

fn may_be_same(namespace: &str, other: &str) -> bool {
    namespace == other || namespace.is_empty() || other.is_empty()
}

fn append<T>(list: &mut Option<Vec<T>>, more: Option<Vec<T>>) {
    more.into_iter().flatten().for_each(|item| list.get_or_insert_default().push(item));
}
