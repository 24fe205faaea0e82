//! Reads Argo CD's three kinds from a cluster. It only lists and watches.

use std::collections::HashSet;
use std::path::Path;

use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use kube::Api;
use kube::api::{DynamicObject, ListParams};
use kube::runtime::{WatchStreamExt, watcher};
use rollcheck_cluster::backend::{self, argocd_resource};
use rollcheck_core::argocd::KINDS;
use rollcheck_core::explain::Id;
use serde_json::Value;

use crate::error::Error;
use crate::run;

pub enum Change {
    Put(Value),
    Remove(&'static str, Id),
    /// One kind has been listed in full.
    Listed(&'static str),
    /// A watch has broken off, and is being opened again.
    Cut(&'static str, String),
}

pub struct Live {
    apis: Vec<(&'static str, Api<DynamicObject>)>,
}

impl Live {
    /// With no `namespaces`, it reads them all, or else the context's if the user may read no more.
    pub async fn connect(kubeconfig: &Path, context: &str, namespaces: &[String]) -> Result<Self, Error> {
        let place = backend::connect(kubeconfig, Some(context)).await?;
        let mut apis = Vec::new();
        for kind in KINDS {
            let resource = argocd_resource(kind);
            let within = |namespace: &str| Api::namespaced_with(place.client.clone(), namespace, &resource);
            let refusal = async |api: &Api<DynamicObject>| {
                api.list_metadata(&ListParams::default().limit(1)).await.err()
            };
            let mut chosen = Vec::from_iter(namespaces.iter().map(|own| within(own)));
            if chosen.is_empty() {
                let all = Api::all_with(place.client.clone(), &resource);
                let is_forbidden =
                    matches!(refusal(&all).await, Some(kube::Error::Api(status)) if status.code == 403);
                // A context with no namespace of its own has `default`, where Argo CD rarely is.
                chosen.push(if is_forbidden {
                    within(if place.namespace == "default" { "argocd" } else { &place.namespace })
                } else {
                    all
                });
            }
            for api in chosen {
                if let Some(cause) = refusal(&api).await {
                    return Err(run::Error::refused(format!(
                        "list {} (--namespace narrows that)",
                        resource.plural
                    ))(cause)
                    .into());
                }
                apis.push((kind, api));
            }
        }
        Ok(Self { apis })
    }

    pub fn watches(&self) -> usize {
        self.apis.len()
    }

    pub async fn list(&self) -> Result<Vec<Value>, Error> {
        let each = stream::iter(&self.apis).then(async |(kind, api)| {
            let listed = api
                .list(&ListParams::default())
                .await
                .map_err(run::Error::refused(format!("list each {kind}")))?;
            Ok::<_, Error>(Vec::from_iter(listed.into_iter().map(|object| to_json(kind, &object))))
        });
        each.try_concat().await
    }

    /// Never ends. After a cut it resumes, or lists again and reports what has gone meanwhile.
    pub fn watch(&self) -> BoxStream<'static, Change> {
        let each = self.apis.iter().cloned().map(|(kind, api)| {
            let (mut known, mut stale) = (HashSet::<Id>::new(), HashSet::new());
            let changes = watcher(api, watcher::Config::default()).default_backoff().flat_map(move |event| {
                stream::iter(match event {
                    Ok(watcher::Event::Init) => {
                        stale.clone_from(&known);
                        Vec::new()
                    }
                    Ok(watcher::Event::Apply(object) | watcher::Event::InitApply(object)) => {
                        let object = to_json(kind, &object);
                        stale.remove(&Id::of(&object));
                        known.insert(Id::of(&object));
                        vec![Change::Put(object)]
                    }
                    Ok(watcher::Event::Delete(object)) => Vec::from_iter(
                        known.take(&Id::of(&to_json(kind, &object))).map(|id| Change::Remove(kind, id)),
                    ),
                    Ok(watcher::Event::InitDone) => {
                        known.retain(|id| !stale.contains(id));
                        stale
                            .drain()
                            .map(|id| Change::Remove(kind, id))
                            .chain([Change::Listed(kind)])
                            .collect()
                    }
                    Err(error) => vec![Change::Cut(kind, rollcheck_cluster::net::causes(&error))],
                })
            });
            changes.boxed()
        });
        stream::select_all(each).boxed()
    }
}

/// The items of a list may have no kind.
fn to_json(kind: &str, object: &DynamicObject) -> Value {
    let mut json = serde_json::json!(object);
    json["kind"] = kind.into();
    json
}
