//! An AppProject, and what it admits. Ask a project that [`crate::Projects::effective`] has completed.

use crate::lenient::objects;
use crate::{Destination, Feature, Metadata, Release, Window, glob};

objects! {
    AppProject { metadata: Metadata, spec: ProjectSpec }
    /// A list is `None` where the manifest lacks it, as a Kustomize patch does.
    ProjectSpec {
        source_repos: Option<Vec<String>>,
        destinations: Option<Vec<Destination>>,
        /// The namespaces, besides its own, whose applications may use it.
        source_namespaces: Vec<String>,
        permit_only_project_scoped_clusters: bool,
        cluster_resource_whitelist: Vec<KindPattern>,
        cluster_resource_blacklist: Vec<KindPattern>,
        /// With none, every kind is admitted. With an empty one, no kind is.
        namespace_resource_whitelist: Option<Vec<KindPattern>>,
        namespace_resource_blacklist: Vec<KindPattern>,
        sync_windows: Vec<Window>,
    }
    /// `name` counts only for kinds that have no namespace, and from 3.3.
    KindPattern { group: String, kind: String, name: String }
}

impl ProjectSpec {
    /// A `*` stops at a slash, unless it is the whole pattern. A pattern with `!` admits all that it does not match.
    pub fn admits_source(&self, url: &str) -> bool {
        let url = normalize_url(url);
        let hits = |pattern: &str| glob::matches_path(&normalize_url(pattern), &url);
        let patterns = self.source_repos.as_deref().unwrap_or_default();
        patterns.iter().any(|pattern| pattern.starts_with('!') || pattern == "*" || hits(pattern))
            && !patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(hits)
    }

    /// Argo CD knows both the cluster's name and its URL. If one is empty here, what it might admit is admitted.
    pub fn admits_destination(&self, destination: &Destination, release: Release) -> bool {
        let fits = |pattern: &str, word: &str| match pattern.strip_prefix('!') {
            Some(denied) => !glob::matches(denied, word),
            None => glob::matches(pattern, word),
        };
        let fits_if_known = |pattern: &str, word: &str| match (pattern, word) {
            ("" | "*", _) => Some(pattern == "*"),
            (_, "") => None,
            _ => Some(fits(pattern.trim_end_matches('/'), word.trim_end_matches('/'))),
        };
        let mut is_admitted = false;
        for entry in self.destinations.iter().flatten() {
            let name = fits_if_known(&entry.name, &destination.name);
            let server = fits_if_known(&entry.server, &destination.server);
            let namespace = fits(&entry.namespace, &destination.namespace);
            // Older releases apply a denial even where the rest of its entry does not match.
            let is_broad = !release.has(Feature::NarrowDenials);
            if namespace && [name, server] != [Some(false); 2] {
                is_admitted = true;
            } else if entry.name.starts_with('!') && name == Some(false)
                || entry.server.starts_with('!') && server == Some(false) && (namespace || is_broad)
                || entry.namespace.starts_with('!') && !namespace && (server == Some(true) || is_broad)
            {
                return false;
            }
        }
        is_admitted
    }

    /// The name of the list that keeps an object out, if one does.
    pub fn refusing_list(&self, [group, kind, name]: [&str; 3], is_namespaced: bool) -> Option<&'static str> {
        let is_in = |list: &[KindPattern]| {
            list.iter().any(|pattern| {
                glob::matches_path(&pattern.group, group)
                    && glob::matches_path(&pattern.kind, kind)
                    && (is_namespaced || pattern.name.is_empty() || glob::matches_path(&pattern.name, name))
            })
        };
        match is_namespaced {
            true if !self.namespace_resource_whitelist.as_deref().is_none_or(is_in) => {
                Some("namespaceResourceWhitelist")
            }
            true => is_in(&self.namespace_resource_blacklist).then_some("namespaceResourceBlacklist"),
            false if !is_in(&self.cluster_resource_whitelist) => Some("clusterResourceWhitelist"),
            false => is_in(&self.cluster_resource_blacklist).then_some("clusterResourceBlacklist"),
        }
    }
}

/// Argo CD ignores case, `.git`, and which form an SSH address has. It does compare logins, but rollcheck has
/// removed those by now.
fn normalize_url(url: &str) -> String {
    let url = crate::without_login(url.trim().to_lowercase());
    let url = url.strip_suffix(".git").unwrap_or(&url);
    match url.split_once('@').filter(|(user, _)| !user.contains(['/', ':'])) {
        Some((_, address)) => address.replacen(':', "/", 1),
        None => url.strip_prefix("ssh://").unwrap_or(url).to_owned(),
    }
}
