//! Reads an Application.

use serde_json::Value;

use super::digest::digest;
use super::retry::retry;
use super::{lenient, list, resource_version, string};
use crate::history::{
    Application, Destination, Key, OperationState, Request, Resource, Revision, Source, SyncResultEntry,
};

pub fn application(raw: &Value) -> Application {
    let (metadata, spec, status) = (&raw["metadata"], &raw["spec"], &raw["status"]);
    let owner = list(&metadata["ownerReferences"]).iter().find(|owner| owner["kind"] == "ApplicationSet");
    let (destination, automated) = (&spec["destination"], &spec["syncPolicy"]["automated"]);
    let conditions = list(&status["conditions"]).iter();
    let is_automated = automated.is_object() && automated["enabled"] != false;
    Application {
        name: string(&metadata["name"]),
        rv: resource_version(raw),
        set: owner.map(|owner| string(&owner["name"])),
        labels: lenient(&metadata["labels"]),
        project: string(&spec["project"]),
        clusters: clusters(destination).collect(),
        namespace: string(&destination["namespace"]),
        sources: sources_of(spec).iter().map(source).collect(),
        spec: digest(sources_of(spec)),
        automated: is_automated,
        auto_sync: is_automated.then(|| lenient(automated)),
        generate_paths: generate_paths(raw),
        remote: false,
        sync_options: lenient(&spec["syncPolicy"]["syncOptions"]),
        deleting: metadata["deletionTimestamp"].is_string(),
        deletion_approved: metadata["annotations"]["argocd.argoproj.io/deletion-approved"].is_string(),
        compared: revision(&status["sync"]["comparedTo"], &status["sync"]),
        sync: string(&status["sync"]["status"]).into(),
        health: string(&status["health"]["status"]).into(),
        resources: list(&status["resources"])
            .iter()
            .filter(|raw| raw["hook"] != true)
            .map(resource)
            .collect(),
        conditions: conditions
            .map(|raw| format!("{}: {}", string(&raw["type"]), string(&raw["message"])))
            .collect(),
        operation: raw["operation"].is_object().then(|| request(&raw["operation"])),
        state: status["operationState"].is_object().then(|| state(&status["operationState"])),
    }
}

pub fn sources_of(spec: &Value) -> &[Value] {
    one_or_many(spec, "source", "sources")
}

/// Argo CD reads the plural field if it is there, and else the singular.
fn one_or_many<'a>(holder: &'a Value, one: &str, many: &str) -> &'a [Value] {
    match (list(&holder[many]), &holder[one]) {
        ([], Value::Null) => &[],
        ([], single) => std::slice::from_ref(single),
        (several, _) => several,
    }
}

fn source(raw: &Value) -> Source {
    let (repo, target_revision) = (without_login(string(&raw["repoURL"])), string(&raw["targetRevision"]));
    Source { repo, target_revision, paths: Vec::new() }
}

/// A path that does not start with `/` is relative to each source's own.
fn generate_paths(raw: &Value) -> Vec<String> {
    let annotation = string(&raw["metadata"]["annotations"]["argocd.argoproj.io/manifest-generate-paths"]);
    let resolve = |base: &str, path: &str| {
        let mut parts = Vec::new();
        for part in base.split('/').filter(|_| !path.starts_with('/')).chain(path.split('/')) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()),
                name => parts.push(name),
            }
        }
        parts.join("/")
    };
    let paths = annotation.split(';').map(str::trim).filter(|path| !path.is_empty());
    let bases = sources_of(&raw["spec"]).iter().map(|source| source["path"].as_str().unwrap_or_default());
    paths.flat_map(|path| bases.clone().map(move |base| resolve(base, path))).collect()
}

/// The destination cluster's URL and name, whichever are given.
fn clusters(destination: &Value) -> impl Iterator<Item = String> {
    let given = ["server", "name"].into_iter().filter_map(|field| destination[field].as_str());
    given
        .filter(|own| !own.is_empty())
        .map(|own| without_login(own.to_owned()).trim_end_matches('/').to_owned())
}

pub fn without_login(address: String) -> String {
    let Some(mut url) = url::Url::parse(&address).ok().filter(|_| address.contains('@')) else {
        return address;
    };
    url.set_username("").and(url.set_password(None)).map_or(address, |()| url.into())
}

fn revision(sources: &Value, commits: &Value) -> Revision {
    let destination = &sources["destination"];
    Revision {
        destination: clusters(destination)
            .next()
            .map(|cluster| Destination { cluster, namespace: string(&destination["namespace"]) }),
        spec: digest(one_or_many(sources, "source", "sources")),
        commits: one_or_many(commits, "revision", "revisions").iter().map(string).collect(),
    }
}

fn key(raw: &Value) -> Key {
    let [group, kind, namespace, name] =
        ["group", "kind", "namespace", "name"].map(|field| raw[field].as_str().unwrap_or_default());
    Key::new(group, kind, namespace, name)
}

fn resource(raw: &Value) -> Resource {
    Resource {
        key: key(raw),
        sync: string(&raw["status"]).into(),
        health: string(&raw["health"]["status"]).into(),
        requires_pruning: raw["requiresPruning"] == true,
    }
}

fn request(raw: &Value) -> Request {
    Request {
        username: string(&raw["initiatedBy"]["username"]),
        automated: raw["initiatedBy"]["automated"] == true,
        prune: raw["sync"]["prune"] == true,
        partial: raw["sync"]["dryRun"] == true || !list(&raw["sync"]["resources"]).is_empty(),
        options: lenient(&raw["sync"]["syncOptions"]),
        skips_hooks: raw["sync"]["syncStrategy"]["apply"].is_object(),
        pinned: ["revision", "revisions", "manifests", "source", "sources"]
            .iter()
            .any(|field| !raw["sync"][field].is_null()),
    }
}

fn state(raw: &Value) -> OperationState {
    let result = &raw["syncResult"];
    let outcome = |raw: &Value| SyncResultEntry {
        key: key(raw),
        status: string(&raw["status"]).into(),
        phase: string(&raw["hookPhase"]).into(),
        message: string(&raw["message"]),
    };
    // `retryCount` alone is not enough, since it stays set after its operation has ended.
    let failures = raw["retryCount"]
        .as_u64()
        .filter(|count| *count > 0 && raw["phase"] == "Running" && raw["finishedAt"].is_string());
    OperationState {
        phase: string(&raw["phase"]).into(),
        message: string(&raw["message"]),
        started_at: string(&raw["startedAt"]),
        retry_due: failures.is_some(),
        retry: failures.map(|count| retry(&raw["operation"]["retry"], count)),
        revision: revision(result, result),
        results: list(&result["resources"]).iter().map(outcome).collect(),
    }
}
