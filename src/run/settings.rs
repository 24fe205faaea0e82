//! Changes keys of `argocd-cm` for one scenario, and puts them back.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::ConfigMap;
use kube::Api;
use kube::api::{Patch, PatchParams};
use rollcheck_cluster::backend::Cluster;
use rollcheck_core::history::Controller;
use serde_json::json;

use super::Error;

const NAME: &str = "argocd-cm";

/// `None` is a key that is absent.
pub type Settings = BTreeMap<String, Option<String>>;

/// Fills `undo` before it writes, so that an attempt which is cut off midway can still be undone.
pub async fn change(
    cluster: &dyn Cluster,
    wanted: &BTreeMap<String, String>,
    undo: &mut Settings,
) -> Result<(), Error> {
    if wanted.is_empty() {
        return Ok(());
    }
    let before = api(cluster).get(NAME).await.map_err(Error::refused("show argocd-cm"))?.data;
    let before = before.unwrap_or_default();
    *undo = wanted.keys().map(|key| (key.clone(), before.get(key).cloned())).collect();
    write(cluster, &wanted.iter().map(|(key, value)| (key.clone(), Some(value.clone()))).collect()).await
}

/// Also restarts the application controller, since nothing else makes sure that it has read the settings.
pub async fn write(cluster: &dyn Cluster, settings: &Settings) -> Result<(), Error> {
    if settings.is_empty() {
        return Ok(());
    }
    let (params, patch) = (PatchParams::default(), Patch::Merge(json!({"data": settings})));
    api(cluster).patch(NAME, &params, &patch).await.map_err(Error::refused("change argocd-cm"))?;
    Ok(cluster.restart(Controller::Application).await?)
}

fn api(cluster: &dyn Cluster) -> Api<ConfigMap> {
    Api::namespaced(cluster.client(), &cluster.facts().namespace)
}
