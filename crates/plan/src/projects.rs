//! What an AppProject admits.

use rollcheck_core::history::text;
use serde_json::Value;

use super::contents::{kind_of, title};
use crate::Member;
use crate::render::identity;

/// The kinds of Kubernetes and of the Gateway API that have no namespace.
const CLUSTER_KINDS: [&str; 19] = [
    "Namespace",
    "Node",
    "PersistentVolume",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "StorageClass",
    "CSIDriver",
    "PriorityClass",
    "IngressClass",
    "RuntimeClass",
    "APIService",
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "FlowSchema",
    "PriorityLevelConfiguration",
    "GatewayClass",
];

pub fn matches(pattern: &str, word: &str) -> bool {
    if !pattern.contains(['*', '?', '[', '{']) || pattern == "*" {
        return pattern == word || pattern == "*";
    }
    globset::Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(word))
}

fn items<'a>(project: &'a Value, list: &str) -> &'a [Value] {
    project["spec"][list].as_array().map_or(&[], Vec::as_slice)
}

/// Each thing that the project refuses, with the list that would have to admit it. `has_no_namespace` knows the CRDs at hand.
pub fn refusals(
    project: &Value,
    member: &Member,
    has_no_namespace: impl Fn((&str, &str)) -> Option<bool>,
) -> Vec<(String, &'static str)> {
    let view = &member.view;
    let sources =
        view.sources.iter().filter(|own| !own.repo.contains("{{") && !admits_source(project, &own.repo));
    let mut refused = Vec::from_iter(
        sources.map(|own| (format!("the source {}", crate::render::without_query(&own.repo)), "sourceRepos")),
    );
    let place = |namespace: &str| {
        (
            format!(
                "the namespace {namespace} on {}",
                view.clusters.first().map_or("", |cluster| crate::render::without_query(cluster))
            ),
            "destinations",
        )
    };
    refused.extend((!admits_destination(project, member, &view.namespace)).then(|| place(&view.namespace)));
    for object in member.contents.objects() {
        let (group, kind) = kind_of(object);
        let is_known =
            rollcheck_core::argocd::is_kubernetes_group(group) || group == "gateway.networking.k8s.io";
        let is_listed = |list: &str| {
            items(project, list).iter().any(|own| {
                matches(own["group"].as_str().unwrap_or_default(), group)
                    && matches(&text(&own["kind"]), kind)
            })
        };
        let by_cluster = (!is_listed("clusterResourceWhitelist"))
            .then_some("clusterResourceWhitelist")
            .or(is_listed("clusterResourceBlacklist").then_some("clusterResourceBlacklist"));
        let is_left_out = !items(project, "namespaceResourceWhitelist").is_empty()
            && !is_listed("namespaceResourceWhitelist");
        let by_namespace = is_left_out
            .then_some("namespaceResourceWhitelist")
            .or(is_listed("namespaceResourceBlacklist").then_some("namespaceResourceBlacklist"));
        let scope = has_no_namespace((group, kind)).or(is_known.then(|| CLUSTER_KINDS.contains(&kind)));
        let list = match scope {
            Some(true) => by_cluster,
            Some(false) => by_namespace,
            None => by_cluster.and(by_namespace),
        };
        refused.extend(list.map(|list| (title(object), list)));
        let elsewhere = object["metadata"]["namespace"]
            .as_str()
            .filter(|own| scope == Some(false) && *own != view.namespace);
        refused.extend(elsewhere.filter(|own| !admits_destination(project, member, own)).map(place));
    }
    refused
}

/// A pattern that starts with `!` refuses what it matches, and admits all else.
fn admits_source(project: &Value, url: &str) -> bool {
    let plain =
        |own: &str| own.trim().to_lowercase().trim_end_matches('/').trim_end_matches(".git").to_owned();
    let is_ssh = |own: &str| own.contains('@') || own.starts_with("ssh:");
    let hits = |pattern: &str| {
        matches(&plain(pattern), &plain(url))
            || is_ssh(pattern) && !url.starts_with("http") && identity(pattern) == identity(url)
    };
    let patterns = Vec::from_iter(items(project, "sourceRepos").iter().filter_map(Value::as_str));
    patterns.iter().any(|own| own.starts_with('!') || hits(own))
        && !patterns.iter().filter_map(|own| own.strip_prefix('!')).any(hits)
}

fn admits_destination(project: &Value, member: &Member, namespace: &str) -> bool {
    // `None` where only the cluster's other name, which is not known, could tell.
    let cluster = |entry: &Value| {
        let given = [("server", true), ("name", false)].into_iter().filter_map(|(field, is_url)| {
            Some((entry[field].as_str().filter(|own| !own.is_empty())?, is_url))
        });
        let answers = Vec::from_iter(given.map(|(pattern, is_url)| {
            let own = member.view.clusters.iter().find(|own| own.contains("://") == is_url);
            own.map(|own| fits(pattern.trim_end_matches('/'), own)).or((pattern == "*").then_some(true))
        }));
        if answers.contains(&Some(true)) {
            Some(true)
        } else {
            answers.iter().all(Option::is_some).then_some(false)
        }
    };
    let entries = items(project, "destinations");
    let wanted = |entry: &Value| entry["namespace"].as_str().unwrap_or_default().to_owned();
    let is_denied = |entry: &Value| {
        let denies_cluster = ["server", "name"].iter().any(|field| text(&entry[field]).starts_with('!'))
            && cluster(entry) == Some(false);
        let is_there = fits(&wanted(entry), namespace);
        denies_cluster && is_there
            || wanted(entry).starts_with('!') && !is_there && cluster(entry) == Some(true)
    };
    entries.iter().any(|entry| cluster(entry) != Some(false) && fits(&wanted(entry), namespace))
        && !entries.iter().any(is_denied)
}

fn fits(pattern: &str, word: &str) -> bool {
    pattern.strip_prefix('!').map_or_else(|| matches(pattern, word), |denied| !matches(denied, word))
}
