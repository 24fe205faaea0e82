//! The kinds and objects that Argo CD needs before it starts.

use futures::future::try_join_all;
use rollcheck_argocd::{KINDS, Params};
use serde_json::{Value, json};

use super::credentials;
use super::supervisor::Supervisor;
use crate::backend::Error;
use crate::backend::manifest::Manifest;
use crate::backend::objects::Place;

pub async fn install(
    supervisor: &Supervisor,
    place: &Place,
    manifest: Option<&Manifest>,
) -> Result<(), Error> {
    let crds = match manifest {
        Some(manifest) => manifest.crds().cloned().collect(),
        None => KINDS.map(schemaless_crd).to_vec(),
    };
    try_join_all(crds.into_iter().map(|crd| place.create(crd))).await?;
    place.create_namespace().await?;
    try_join_all(settings(&credentials::secret(supervisor)).map(|object| place.create(object))).await?;
    supervisor.until("kube-apiserver", "serving Argo CD's kinds", || place.serves_argocd_kinds()).await?;
    place.apply_argocd("AppProject", json!({"name": "default"}), default_project()).await
}

fn schemaless_crd(kind: &str) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    // As upstream: the other two kinds have their status written with the object.
    let subresources = if kind == "ApplicationSet" { json!({"status": {}}) } else { json!({}) };
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.argoproj.io")},
        "spec": {
            "group": "argoproj.io",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{
                "name": "v1alpha1",
                "served": true,
                "storage": true,
                "subresources": subresources,
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    })
}

fn settings(signing_key: &str) -> [Value; 4] {
    let metadata = |name| json!({"name": name, "labels": {"app.kubernetes.io/part-of": "argocd"}});
    [
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata("argocd-cm")}),
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata("argocd-rbac-cm")}),
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata(Params::CONFIG_MAP)}),
        json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": metadata("argocd-secret"),
            "stringData": {"server.secretkey": signing_key},
        }),
    ]
}

/// Argo CD's API server would make this, but it starts only on demand.
fn default_project() -> Value {
    json!({
        "sourceRepos": ["*"],
        "destinations": [{"server": "*", "namespace": "*"}],
        "clusterResourceWhitelist": [{"group": "*", "kind": "*"}],
    })
}
