//! Adds the second cluster to Argo CD for one run.

use k8s_openapi::api::core::v1::Secret;
use kube::Api;
use kube::api::{DeleteParams, ListParams};
use rollcheck_cluster::backend::Remote;
use rollcheck_core::history::AT_REMOTE;
use serde_json::json;

use super::Error;
use super::objects::Objects;
use crate::record::REMOTE_NAME;

const LABEL: &str = "rollcheck.dev/remote";

/// Makes the run's namespace there, and the Secret by which Argo CD knows it.
pub async fn add(remote: &Remote, objects: &Objects) -> Result<(), Error> {
    // A run that was kept has left its Secret, and Argo CD refuses two clusters of one name.
    let secrets = Api::<Secret>::namespaced(objects.clients.in_cluster.clone(), &objects.argocd_namespace);
    let deleted =
        secrets.delete_collection(&DeleteParams::default(), &ListParams::default().labels(LABEL)).await;
    deleted.map_err(Error::refused("forget the second cluster of an earlier run"))?;

    let name = format!("{}{AT_REMOTE}", objects.id);
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
    let secret = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {
            "name": format!("{}-{REMOTE_NAME}", objects.id),
            "namespace": objects.argocd_namespace,
            "labels": {"argocd.argoproj.io/secret-type": "cluster", LABEL: "true"},
        },
        "stringData": {"name": REMOTE_NAME, "server": remote.server, "config": remote.config},
    });
    for manifest in [namespace, secret] {
        objects.apply(&objects.of_manifest(&manifest).await?, &manifest).await?;
    }
    Ok(())
}
