//! Reads Argo CD's three kinds from a cluster. It only lists and watches.

use std::collections::HashSet;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client, ResourceExt};
use rollcheck_argocd::{GROUP, KINDS};
use rollcheck_core::dump::{Dump, Id};
use serde_json::Value;

use crate::{Answer, Error, Question};

/// What a watch reports of one kind.
pub enum Update {
    Put(Value),
    Remove(Id),
    /// It has been listed in full.
    Listed,
    /// The watch has broken off, and is being opened again.
    Cut(watcher::Error),
}

pub struct Live {
    pub(crate) client: Client,
    apis: Vec<(&'static str, Api<DynamicObject>)>,
}

impl Live {
    /// With no `namespaces`, it reads them all, or else the context's if the user may read no more.
    pub async fn new(client: &Client, context_namespace: &str, namespaces: &[String]) -> Result<Self, Error> {
        let refusal =
            async |api: &Api<DynamicObject>| api.list_metadata(&ListParams::default().limit(1)).await.err();
        let mut apis = Vec::new();
        for kind in KINDS {
            let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, "v1alpha1", kind));
            let within = |namespace: &str| Api::namespaced_with(client.clone(), namespace, &resource);
            let mut chosen = Vec::from_iter(namespaces.iter().map(|namespace| within(namespace)));
            if chosen.is_empty() {
                let all = Api::all_with(client.clone(), &resource);
                let is_forbidden =
                    matches!(refusal(&all).await, Some(kube::Error::Api(status)) if status.code == 403);
                // A context with no namespace of its own has `default`, where Argo CD rarely is.
                let namespace = if context_namespace == "default" { "argocd" } else { context_namespace };
                chosen.push(if is_forbidden { within(namespace) } else { all });
            }
            for api in chosen {
                if let Some(cause) = refusal(&api).await {
                    let act = format!("list {} (--namespace narrows that)", resource.plural);
                    return Err(Error::Refused { act, cause: cause.into() });
                }
                apis.push((kind, api));
            }
        }
        Ok(Self { client: client.clone(), apis })
    }

    /// With what the applications that hold a rollout have in the cluster.
    pub async fn answer<'a>(&self, question: Question<'a>) -> Result<Answer<'a>, Error> {
        let mut dump = self.dump().await?;
        let notes = self.look(&mut dump, question).await?;
        Ok(Answer { notes, ..question.answer(&[dump])? })
    }

    async fn dump(&self) -> Result<Dump, Error> {
        let mut dump = Dump::default();
        for (kind, api) in &self.apis {
            let refused = |cause| Error::Refused { act: format!("list each {kind}"), cause: Box::new(cause) };
            for object in api.list(&ListParams::default()).await.map_err(refused)? {
                dump.add(&to_json(kind, &object));
            }
        }
        Ok(dump)
    }

    pub(crate) fn watches(&self) -> usize {
        self.apis.len()
    }

    /// Never ends. After a cut it resumes, or lists again and reports what has gone meanwhile.
    pub(crate) fn watch(&self) -> BoxStream<'static, (&'static str, Update)> {
        let id = |object: &DynamicObject| Id {
            name: object.name_any(),
            namespace: object.namespace().unwrap_or_default(),
        };
        let each = self.apis.iter().cloned().map(|(kind, api)| {
            let (mut known, mut stale) = (HashSet::<Id>::new(), HashSet::new());
            let updates = watcher(api, watcher::Config::default()).default_backoff().flat_map(move |event| {
                stream::iter(match event {
                    Ok(watcher::Event::Init) => {
                        stale.clone_from(&known);
                        Vec::new()
                    }
                    Ok(watcher::Event::Apply(object) | watcher::Event::InitApply(object)) => {
                        stale.remove(&id(&object));
                        known.insert(id(&object));
                        vec![Update::Put(to_json(kind, &object))]
                    }
                    Ok(watcher::Event::Delete(object)) => {
                        Vec::from_iter(known.take(&id(&object)).map(Update::Remove))
                    }
                    Ok(watcher::Event::InitDone) => {
                        known.retain(|id| !stale.contains(id));
                        stale.drain().map(Update::Remove).chain([Update::Listed]).collect()
                    }
                    Err(cause) => vec![Update::Cut(cause)],
                })
            });
            updates.map(move |update| (kind, update)).boxed()
        });
        stream::select_all(each).boxed()
    }
}

/// The items of a list may have no kind.
pub(crate) fn to_json(kind: &str, object: &DynamicObject) -> Value {
    let mut json = serde_json::json!(object);
    json["kind"] = kind.into();
    json
}
