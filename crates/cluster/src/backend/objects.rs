//! Making the objects that a cluster needs before any scenario.

use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams, PostParams};
use rand::RngExt;
use serde_json::{Value, json};

use super::Error;

/// Argo CD's namespace on the clusters that rollcheck makes.
pub const NAMESPACE: &str = "argocd";
pub const ARGOCD_API: &str = "argoproj.io/v1alpha1";
/// On every object that the harness makes; its value is the id that is also in the object's name.
pub const RUN_LABEL: &str = "rollcheck.dev/run";

const CLUSTER_WIDE: [&str; 6] =
    ["Namespace", "Node", "CustomResourceDefinition", "ClusterRole", "ClusterRoleBinding", "PriorityClass"];

pub fn new_id() -> String {
    let mut random = rand::rng();
    let letters = (0..6).filter_map(|_| char::from_digit(random.random_range(0..36), 36));
    format!("rc-{}", letters.collect::<String>())
}

/// One namespace of a cluster.
#[derive(Clone)]
pub struct Place {
    pub client: kube::Client,
    pub namespace: String,
}

impl Place {
    pub fn of_argocd(client: &kube::Client) -> Self {
        Self { client: client.clone(), namespace: NAMESPACE.to_owned() }
    }

    pub fn api(&self, api_version: &str, kind: &str) -> Api<DynamicObject> {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind));
        if CLUSTER_WIDE.contains(&kind) {
            Api::all_with(self.client.clone(), &resource)
        } else {
            Api::namespaced_with(self.client.clone(), &self.namespace, &resource)
        }
    }

    pub async fn create(&self, object: Value) -> Result<(), Error> {
        let text = |pointer| object.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let action = format!("create the {} {}", text("/kind"), text("/metadata/name"));
        let api = self.api(text("/apiVersion"), text("/kind"));
        let created = match serde_json::from_value(object) {
            Ok(object) => api.create(&PostParams::default(), &object).await,
            Err(error) => Err(kube::Error::SerdeError(error)),
        };
        created.map(drop).map_err(Error::kubernetes(action))
    }

    /// Makes one of Argo CD's objects at once. The API server holds a plain create for 2 s while a kind is new.
    pub async fn apply_argocd(&self, kind: &str, metadata: Value, spec: Value) -> Result<(), Error> {
        let name = metadata["name"].as_str().unwrap_or_default();
        let object = json!({"apiVersion": ARGOCD_API, "kind": kind, "metadata": metadata, "spec": spec});
        let api = self.api(ARGOCD_API, kind);
        let applied = api.patch(name, &PatchParams::apply("rollcheck"), &Patch::Apply(object)).await;
        applied.map(drop).map_err(Error::kubernetes(format!("create the {kind} {name}")))
    }

    pub async fn create_namespace(&self) -> Result<(), Error> {
        self.create(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace}}))
            .await
    }

    pub async fn kubernetes_version(&self) -> Result<String, Error> {
        let version =
            self.client.apiserver_version().await.map_err(Error::kubernetes("reach the cluster"))?;
        Ok(version.git_version.trim_start_matches('v').to_owned())
    }

    /// Controllers look kinds up in discovery, which lags behind the definitions.
    pub async fn serves_argocd_kinds(&self) -> Result<(), String> {
        let served = self.client.list_api_group_resources(ARGOCD_API).await;
        let served = served.map_err(|error| crate::net::causes(&error))?.resources;
        match rollcheck_argocd::KINDS
            .iter()
            .find(|kind| !served.iter().any(|resource| resource.kind == **kind))
        {
            Some(kind) => Err(format!("{kind} is missing")),
            None => Ok(()),
        }
    }
}

pub fn argocd_resource(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(rollcheck_argocd::GROUP, "v1alpha1", kind))
}
