//! Changes keys of `argocd-cm` and `argocd-cmd-params-cm` for one scenario, and puts them back.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::ConfigMap;
use kube::Api;
use kube::api::{Patch, PatchParams};
use rollcheck_argocd::{Param, Params};
use rollcheck_cluster::backend::Cluster;
use rollcheck_core::history::Controller;
use rollcheck_scenario::fixture::Scenario;
use serde_json::json;

use super::Error;

/// By the ConfigMap's name, and then by key. `None` is a key that is absent.
pub type Settings = BTreeMap<&'static str, BTreeMap<String, Option<String>>>;

/// Fills `undo` before it writes, so that an attempt which is cut off midway can still be undone.
pub async fn change(cluster: &dyn Cluster, scenario: &Scenario, undo: &mut Settings) -> Result<(), Error> {
    let mut wanted = Settings::new();
    for (name, values) in [("argocd-cm", &scenario.settings), (Params::CONFIG_MAP, &scenario.options.0)] {
        if values.is_empty() {
            continue;
        }
        let before = api(cluster).get(name).await.map_err(Error::refused(format!("show {name}")))?.data;
        let before = before.unwrap_or_default();
        undo.insert(name, values.keys().map(|key| (key.clone(), before.get(key).cloned())).collect());
        wanted.insert(name, values.iter().map(|(key, value)| (key.clone(), Some(value.clone()))).collect());
    }
    write(cluster, &wanted).await
}

/// Also restarts the controllers concerned, since nothing else makes sure that they have read the new values.
pub async fn write(cluster: &dyn Cluster, settings: &Settings) -> Result<(), Error> {
    let mut readers = BTreeSet::new();
    for (name, data) in settings {
        let (params, patch) = (PatchParams::default(), Patch::Merge(json!({"data": data})));
        api(cluster).patch(name, &params, &patch).await.map_err(Error::refused(format!("change {name}")))?;
        readers
            .extend(data.keys().map(|key| Param::named(key).map_or(Controller::Application, Param::reader)));
    }
    for controller in readers {
        cluster.restart(controller).await?;
    }
    Ok(())
}

fn api(cluster: &dyn Cluster) -> Api<ConfigMap> {
    Api::namespaced(cluster.client(), &cluster.facts().namespace)
}
