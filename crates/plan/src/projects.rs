//! Holds each application to its project: which windows select it, and what the project refuses.

use rollcheck_argocd::repository::without_query;
use rollcheck_argocd::window::Target;
use rollcheck_argocd::{AppProject, Destination, IN_CLUSTER, ProjectSpec, Projects, Release};

use crate::identity::Scopes;
use crate::set::{Refusal, Role};
use crate::{Member, Plan};

impl Plan {
    pub(crate) fn apply_projects(&mut self, release: Release) {
        let scopes = Scopes::of(self);
        let projects = self.input.model();
        let effective = Vec::from_iter(projects.all.iter().map(|project| projects.effective(project)));
        for set in &mut self.sets {
            let home = (set.role == Role::Set).then(|| set.set.metadata.namespace.clone());
            for member in set.rendered.iter_mut().flatten() {
                let meant =
                    candidates(&projects, home.as_ref().unwrap_or(&member.app.metadata.namespace), member);
                let written = Vec::from_iter(member.app.spec.destination.clusters());
                let target = member.view.target();
                let windows = meant.iter().flat_map(|index| &effective[*index].spec.sync_windows);
                (member.windows, member.missed_windows) = windows
                    .filter(|window| window.selects(target))
                    .cloned()
                    .partition(|window| window.selects(Target { clusters: &written, ..target }));

                let destination = destination(&projects, &member.app.spec.destination);
                let each = meant.into_iter().filter(|index| !is_patch(&projects, &projects.all[*index])).map(
                    |index| {
                        let refused =
                            refusals(&effective[index].spec, member, &destination, &scopes, release);
                        let place = |list| self.input.projects[index].place(&format!("/spec/{list}"));
                        Vec::from_iter(refused.into_iter().map(|(what, list)| Refusal {
                            what,
                            list,
                            place: place(list),
                        }))
                    },
                );
                // Overlays may give several projects one name, so what any of them admits is admitted.
                member.refusals = each.min_by_key(Vec::len).unwrap_or_default();
            }
        }
    }
}

/// The indexes of the projects that the application may mean.
fn candidates(projects: &Projects, namespace: &str, member: &Member) -> Vec<usize> {
    let mut named = projects.named(namespace, &member.view.project);
    // Kustomize and Helm often replace the namespace that a file has.
    if named.is_empty() {
        named = projects.named("", &member.view.project);
    }
    named.into_iter().filter_map(|project| projects.all.element_offset(project)).collect()
}

/// A project with no `sourceRepos` and no `destinations`, which inherits none either, is taken to be a Kustomize patch.
fn is_patch(projects: &Projects, project: &AppProject) -> bool {
    project.spec.source_repos.is_none()
        && project.spec.destinations.is_none()
        && !projects.globals.iter().any(|global| global.applies_to(&project.metadata))
}

/// With both the cluster's name and its URL, if they are known.
fn destination(projects: &Projects, written: &Destination) -> Destination {
    let mut known =
        projects.clusters.iter().map(|cluster| [&*cluster.name, &*cluster.server]).chain([IN_CLUSTER]);
    let found = known.find(|names| written.clusters().any(|given| names.contains(&&*given)));
    let [name, server] = found.unwrap_or([&written.name, &written.server]).map(str::to_owned);
    Destination { name, server, namespace: written.namespace.clone() }
}

/// Each thing that the project refuses, with the list that would have to admit it.
fn refusals(
    project: &ProjectSpec,
    member: &Member,
    destination: &Destination,
    scopes: &Scopes,
    release: Release,
) -> Vec<(String, &'static str)> {
    let urls = member.app.spec.written_sources().iter().map(|source| source.repo_url());
    let urls = urls.filter(|url| !url.contains("{{") && !project.admits_source(url));
    let mut refused =
        Vec::from_iter(urls.map(|url| (format!("the source {}", without_query(url)), "sourceRepos")));
    let refuse_namespace = |namespace: &str| {
        let there = Destination { namespace: namespace.to_owned(), ..destination.clone() };
        let cluster = member.view.clusters.first().map_or("", |cluster| without_query(cluster));
        (!project.admits_destination(&there, release))
            .then(|| (format!("the namespace {namespace} on {cluster}"), "destinations"))
    };
    refused.extend(refuse_namespace(&destination.namespace));
    for object in member.contents.objects() {
        let (group, kind) = object.group_and_kind();
        let is_namespaced = scopes.is_namespaced(object);
        let list = |is_namespaced| project.refusing_list([group, kind, object.name()], is_namespaced);
        // A kind whose scope is not known counts as refused only if it would be with either scope.
        let list = is_namespaced.map_or_else(|| list(false).and(list(true)), list);
        refused.extend(list.map(|list| (object.title(), list)));
        let namespace = object.namespace_or(&destination.namespace);
        if is_namespaced == Some(true) && namespace != destination.namespace {
            refused.extend(refuse_namespace(namespace));
        }
    }
    refused
}
