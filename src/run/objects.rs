//! The harness's own writes to the cluster, and finding an object by kind and name.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use kube::api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::discovery::{self, Discovery, Scope};
use kube::runtime::conditions;
use kube::runtime::wait::await_condition;
use kube::{Api, Client};
use rollcheck_cluster::backend::{RUN_LABEL, argocd_resource};
use rollcheck_core::argocd;
use rollcheck_core::history::{AT_REMOTE, Key, ObjectName, SCENARIO_MANAGER};
use serde_json::{Value, json};

use super::{Error, if_found};
use crate::record::Clients;

pub const BUILT_IN: [(&str, &str); 5] =
    [("", "ConfigMap"), ("", "Pod"), ("", "Secret"), ("apps", "Deployment"), ("batch", "Job")];

#[derive(Clone)]
pub struct Target {
    pub key: Key,
    api: Api<DynamicObject>,
}

pub struct Objects {
    pub clients: Clients,
    pub id: String,
    pub argocd_namespace: String,
    /// Applications and sets may live outside Argo CD's namespace.
    pub has_other_namespaces: bool,
    /// By kind, with whether it is namespaced.
    kinds: Mutex<HashMap<String, (ApiResource, bool)>>,
    /// All that has been applied, oldest first.
    applied: Mutex<Vec<Target>>,
}

impl Objects {
    pub fn new(clients: Clients, id: &str, argocd_namespace: &str) -> Self {
        let of_argocd = ["Application", "ApplicationSet", "AppProject"].map(argocd_resource);
        let built_in =
            BUILT_IN.map(|(group, kind)| ApiResource::from_gvk(&GroupVersionKind::gvk(group, "v1", kind)));
        let namespaces = ApiResource::from_gvk(&GroupVersionKind::gvk("", "v1", "Namespace"));
        let kinds = of_argocd
            .into_iter()
            .chain(built_in)
            .map(|resource| (resource, true))
            .chain([(namespaces, false)]);
        Self {
            clients,
            id: id.to_owned(),
            argocd_namespace: argocd_namespace.to_owned(),
            has_other_namespaces: false,
            kinds: Mutex::new(kinds.map(|kind| (kind.0.kind.clone(), kind)).collect()),
            applied: Mutex::default(),
        }
    }

    pub fn applied(&self) -> Vec<Target> {
        self.applied.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn argocd(&self, kind: &str, name: &str) -> Target {
        self.target(&(argocd_resource(kind), true), None, name)
    }

    /// An application, a set or a project, in the namespace that its key gives.
    pub fn argocd_at(&self, key: &Key) -> Target {
        self.target(&(argocd_resource(key.kind()), true), Some(key.namespace()), key.name())
    }

    /// A namespaced object of one of Kubernetes' own kinds that have the version `v1`.
    pub fn built_in(&self, key: &Key) -> Target {
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(key.group(), "v1", key.kind()));
        let api = Api::namespaced_with(self.clients.get(key.is_remote()), key.namespace(), &resource);
        Target { key: key.clone(), api }
    }

    pub async fn of_manifest(&self, manifest: &Value) -> Result<Target, Error> {
        let argocd::AnyObject { api_version, kind, metadata } = argocd::read(manifest);
        let (version, kind, name) = (api_version.as_str(), kind.as_str(), metadata.name.as_str());
        let client = self.client_for(name)?;
        let found = match self.known(kind).filter(|(resource, _)| resource.api_version == version) {
            Some(known) => known,
            None => {
                let (group, version) = version.split_once('/').unwrap_or(("", version));
                match discovery::pinned_kind(&client, &GroupVersionKind::gvk(group, version, kind)).await {
                    Ok((resource, capabilities)) => self.learn(resource, &capabilities.scope),
                    Err(kube::Error::Discovery(_) | kube::Error::Api(_)) => {
                        return Err(Error::UnknownKind(kind.to_owned()));
                    }
                    Err(cause) => return Err(Error::refused("list its kinds")(cause)),
                }
            }
        };
        Ok(self.target(&found, Some(metadata.namespace.as_str()).filter(|given| !given.is_empty()), name))
    }

    pub async fn named(&self, object: &ObjectName) -> Result<Target, Error> {
        self.named_in(object, None).await
    }

    pub async fn named_in(&self, object: &ObjectName, namespace: Option<&str>) -> Result<Target, Error> {
        let client = self.client_for(&object.name)?;
        let is_it = |target: &Target| target.key.to_string() == object.to_string();
        if let Some(applied) = self.applied().into_iter().find(is_it) {
            return Ok(applied);
        }
        let found = match self.known(&object.kind) {
            Some(known) => known,
            None => {
                let all = Discovery::new(client).run_aggregated().await;
                let all = all.map_err(Error::refused("list its kinds"))?;
                let mut kinds = all.groups().flat_map(discovery::ApiGroup::resources_by_stability);
                // Other runs' kinds may share the name.
                let is_ours = |group: &str| !group.contains("rc-") || group.contains(&self.id);
                let kind =
                    kinds.find(|(resource, _)| resource.kind == object.kind && is_ours(&resource.group));
                let (resource, capabilities) = kind.ok_or_else(|| Error::UnknownKind(object.kind.clone()))?;
                self.learn(resource, &capabilities.scope)
            }
        };
        Ok(self.target(&found, namespace, &object.name))
    }

    /// The client of the cluster that a name in a fixture points to.
    fn client_for(&self, name: &str) -> Result<Client, Error> {
        let is_remote = name.ends_with(AT_REMOTE);
        if is_remote && self.clients.remote.is_none() {
            return Err(Error::NoRemote(name.to_owned()));
        }
        Ok(self.clients.get(is_remote))
    }

    /// The name of a kind in the API's paths, such as `deployments`.
    pub async fn plural(&self, kind: &str) -> Result<String, Error> {
        self.named(&ObjectName { kind: kind.to_owned(), name: String::new() }).await?;
        self.known(kind)
            .map(|(resource, _)| resource.plural)
            .ok_or_else(|| Error::UnknownKind(kind.to_owned()))
    }

    fn known(&self, kind: &str) -> Option<(ApiResource, bool)> {
        self.kinds.lock().unwrap_or_else(PoisonError::into_inner).get(kind).cloned()
    }

    fn learn(&self, resource: ApiResource, scope: &Scope) -> (ApiResource, bool) {
        let kind = (resource, *scope == Scope::Namespaced);
        self.kinds.lock().unwrap_or_else(PoisonError::into_inner).insert(kind.0.kind.clone(), kind.clone());
        kind
    }

    fn target(
        &self,
        (resource, is_namespaced): &(ApiResource, bool),
        namespace: Option<&str>,
        name: &str,
    ) -> Target {
        let (is_remote, name) = (name.ends_with(AT_REMOTE), name.trim_end_matches(AT_REMOTE));
        let client = self.clients.get(is_remote);
        let default = if resource.group == argocd::GROUP { &self.argocd_namespace } else { &self.id };
        let (namespace, api) = match namespace.unwrap_or(default) {
            _ if !is_namespaced => ("", Api::all_with(client, resource)),
            namespace => (namespace, Api::namespaced_with(client, namespace, resource)),
        };
        Target { key: Key::new(&resource.group, &resource.kind, namespace, name).on(is_remote), api }
    }

    pub async fn apply(&self, target: &Target, manifest: &Value) -> Result<(), Error> {
        self.applied.lock().unwrap_or_else(PoisonError::into_inner).push(target.clone());
        let mut labelled = manifest.clone();
        if let Some(metadata) = labelled["metadata"].as_object_mut() {
            metadata.insert("name".to_owned(), json!(target.key.name()));
            let labels = metadata.entry("labels").or_insert_with(|| json!({}));
            labels.as_object_mut().map(|labels| labels.insert(RUN_LABEL.to_owned(), json!(self.id)));
        }
        let (name, params) = (target.key.name(), PatchParams::apply(SCENARIO_MANAGER).force());
        let applied = target.api.patch(name, &params, &Patch::Apply(labelled)).await;
        applied.map_err(Error::refused(format!("apply {}", target.key)))?;
        if target.key.kind() == "CustomResourceDefinition" {
            // If this watch fails, the next step reports that the kind is not served.
            let _ = await_condition(
                Api::all(target.api.clone().into_client()),
                name,
                conditions::is_crd_established(),
            )
            .await;
        }
        Ok(())
    }
}

impl Target {
    pub async fn get(&self) -> Result<Option<Value>, Error> {
        let object =
            self.api.get_opt(self.key.name()).await.map_err(Error::refused(format!("show {}", self.key)))?;
        Ok(object.and_then(|object| serde_json::to_value(object).ok()))
    }

    /// Creates one of Argo CD's objects from its `metadata` and `spec`, and returns its UID.
    pub async fn create(&self, mut object: Value) -> Result<Option<String>, Error> {
        object["metadata"]["name"] = json!(self.key.name());
        (object["apiVersion"], object["kind"]) =
            (json!(argocd_resource(self.key.kind()).api_version), json!(self.key.kind()));
        let (params, patch) = (PatchParams::apply(SCENARIO_MANAGER), Patch::Apply(object));
        let created = self.api.patch(self.key.name(), &params, &patch).await;
        Ok(created.map_err(Error::refused(format!("create {}", self.key)))?.metadata.uid)
    }

    /// Returns the resource version that the write made.
    pub async fn merge(&self, patch: &Value) -> kube::Result<u64> {
        let params =
            PatchParams { field_manager: Some(SCENARIO_MANAGER.to_owned()), ..PatchParams::default() };
        let patch = Patch::Merge(patch);
        let written = self.api.patch_metadata(self.key.name(), &params, &patch).await?;
        Ok(written.metadata.resource_version.and_then(|version| version.parse().ok()).unwrap_or(0))
    }

    pub async fn merge_status(&self, status: &Value) -> kube::Result<()> {
        let patch = Patch::Merge(json!({"status": status}));
        self.api.patch_status(self.key.name(), &PatchParams::default(), &patch).await.map(drop)
    }

    /// Also returns if the watch fails.
    pub async fn until_gone(&self) {
        let is_gone = |object: Option<&DynamicObject>| object.is_none();
        let _ = await_condition(self.api.clone(), self.key.name(), is_gone).await;
    }

    /// Returns whether it was there.
    pub async fn delete(&self) -> Result<bool, Error> {
        let deleted = if_found(self.api.delete(self.key.name(), &DeleteParams::background()).await);
        Ok(deleted.map_err(Error::refused(format!("delete {}", self.key)))?.is_some())
    }
}
