//! Removes what a scenario made, whatever state it ended in.

use std::collections::BTreeSet;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::api::core::v1::Namespace;
use kube::api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind, ListParams};
use kube::{Api, Client};
use rollcheck_cluster::backend::{RUN_LABEL, argocd_resource};
use rollcheck_core::argocd;
use rollcheck_core::history::{AT_REMOTE, Key, ObjectName};
use serde_json::json;
use tokio::time::timeout;

use super::objects::{BUILT_IN, Objects, Target};
use super::{Error, if_found};
use crate::record::Clients;

/// Each request in flight holds a connection.
const AT_ONCE: usize = 16;

/// How long to wait for a set to go, since a paused or crashed controller never removes its finalizer.
const CONTROLLER_PATIENCE: Duration = Duration::from_secs(10);

/// Deletes each set with a finalizer, and waits. A reconcile that is under way could recreate applications after we
/// remove them; the controller takes the finalizer off only in a later reconcile, so the wait rules that out.
pub async fn retire_sets(objects: &Objects) -> Result<(), Error> {
    let retire = async |set: Target| {
        // Refused for a set that is already being deleted.
        if set.merge(&json!({"metadata": {"finalizers": [argocd::FINALIZER]}})).await.is_ok() {
            set.delete().await?;
            // The edit makes every Argo CD version reconcile, and with no strategy it does not delete in reverse order.
            let metadata = json!({"annotations": {argocd::SET_REFRESH: "retire"}});
            let wake = json!({"metadata": metadata, "spec": {"strategy": null}});
            if_found(set.merge(&wake).await).map_err(Error::refused(format!("delete {}", set.key)))?;
            let _ = timeout(CONTROLLER_PATIENCE, set.until_gone()).await;
        }
        Ok(())
    };
    stream::iter(of_run(objects, "ApplicationSet").await?)
        .map(Ok)
        .try_for_each_concurrent(AT_ONCE, retire)
        .await
}

async fn of_run(objects: &Objects, kind: &str) -> Result<Vec<Target>, Error> {
    let (client, resource) = (objects.clients.in_cluster.clone(), argocd_resource(kind));
    let api: Api<DynamicObject> = match objects.has_other_namespaces {
        true => Api::all_with(client, &resource),
        false => Api::namespaced_with(client, &objects.argocd_namespace, &resource),
    };
    let listed =
        api.list_metadata(&ListParams::default()).await.map_err(Error::refused("list what to remove"))?;
    let keys = listed.into_iter().filter_map(|item| {
        Some(Key::new(argocd::GROUP, kind, &item.metadata.namespace?, &item.metadata.name?))
    });
    Ok(keys.filter(|key| key.name().contains(&objects.id)).map(|key| objects.argocd_at(&key)).collect())
}

/// `seen` lists the history's live objects that lie outside the run's namespace or hold finalizers.
pub async fn remove_all(objects: &Objects, seen: Vec<Key>) -> Result<(), Error> {
    // Sets and parent applications recreate their children until they are gone themselves.
    for kind in ["ApplicationSet", "Application", "ApplicationSet", "AppProject"] {
        loop {
            let targets = of_run(objects, kind).await?;
            if targets.is_empty() {
                break;
            }
            stream::iter(targets)
                .map(Ok)
                .try_for_each_concurrent(AT_ONCE, async |target| force(&target).await)
                .await?;
        }
    }
    for key in seen.iter().filter(|key| key.group() != argocd::GROUP) {
        let name = named(key.kind(), key.name(), key.is_remote());
        if let Ok(target) = objects.named_in(&name, Some(key.namespace())).await {
            force(&target).await?;
        }
    }
    for is_remote in objects.clients.places() {
        remove_namespaces(objects, is_remote).await?;
    }
    for target in objects.applied().iter().rev().filter(|target| target.key.group() != argocd::GROUP) {
        target.delete().await?;
    }
    Ok(())
}

/// Argo CD makes namespaces too, and its hooks hold finalizers that no application is left to take off.
async fn remove_namespaces(objects: &Objects, is_remote: bool) -> Result<(), Error> {
    let named = |kind: &str, name: Option<String>| named(kind, &name.unwrap_or_default(), is_remote);
    let (all, client) = (ListParams::default(), objects.clients.get(is_remote));
    let namespaces = Api::<Namespace>::all(client.clone()).list_metadata(&all).await;
    let namespaces = namespaces.map_err(Error::refused("list what to remove"))?.into_iter();
    for namespace in
        namespaces.filter_map(|item| item.metadata.name).filter(|name| name.contains(&objects.id))
    {
        for (group, kind) in BUILT_IN {
            let api =
                Api::<DynamicObject>::namespaced_with(client.clone(), &namespace, &resource(group, kind));
            let listed = api.list_metadata(&all).await.map_err(Error::refused("list what to remove"))?;
            for item in listed.into_iter().filter(|item| item.metadata.finalizers.is_some()) {
                force(&objects.named_in(&named(kind, item.metadata.name), Some(&namespace)).await?).await?;
            }
        }
        objects.named(&named("Namespace", Some(namespace))).await?.delete().await?;
    }
    Ok(())
}

fn named(kind: &str, name: &str, is_remote: bool) -> ObjectName {
    ObjectName { kind: kind.to_owned(), name: format!("{name}{}", if is_remote { AT_REMOTE } else { "" }) }
}

fn resource(group: &str, kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(group, "v1", kind))
}

/// Removes what runs that were killed or kept have left, going by their label. Returns their ids.
pub async fn remove_every_run(client: &Client, argocd_namespace: &str) -> Result<Vec<String>, Error> {
    let beside_argocd =
        |resource| Api::<DynamicObject>::namespaced_with(client.clone(), argocd_namespace, &resource);
    let apis = [
        beside_argocd(argocd_resource("AppProject")),
        beside_argocd(resource("", "Pod")),
        Api::all_with(client.clone(), &resource("apiextensions.k8s.io", "CustomResourceDefinition")),
        Api::all_with(client.clone(), &resource("", "Namespace")),
    ];
    let mut ids = BTreeSet::new();
    for api in apis {
        let listed = api.list_metadata(&ListParams::default().labels(RUN_LABEL)).await;
        for item in listed.map_err(Error::refused("list what to remove"))? {
            let name = item.metadata.name.unwrap_or_default();
            let id = item.metadata.labels.unwrap_or_default().remove(RUN_LABEL).unwrap_or_default();
            // Whatever has the id in its name is deleted, so a label that is not a whole id must not be used.
            if !(id.len() == 9 && id.starts_with("rc-") && name.contains(&id)) {
                continue;
            }
            if ids.insert(id.clone()) {
                let objects = Objects::new(Clients::single(client.clone()), &id, argocd_namespace);
                retire_sets(&objects).await?;
                remove_all(&objects, Vec::new()).await?;
            }
            if_found(api.delete(&name, &DeleteParams::background()).await)
                .map_err(Error::refused(format!("delete {name}")))?;
        }
    }
    Ok(ids.into_iter().collect())
}

async fn force(target: &Target) -> Result<(), Error> {
    let released = if_found(target.merge(&json!({"metadata": {"finalizers": null}})).await);
    released.map_err(Error::refused(format!("release {}", target.key)))?;
    target.delete().await.map(drop)
}
