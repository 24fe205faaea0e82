//! What every `ManifestRequest` on one cluster has in common.

use k8s_openapi::api::core::v1::ConfigMap;
use kube::{Api, Discovery};
use serde_json::{Value, json};

use crate::backend::{Cluster, Error};

/// The parts of a request that come from Argo CD's settings and from the cluster.
pub async fn request_context(cluster: &dyn Cluster) -> Result<Value, Error> {
    let (client, facts) = (cluster.client(), cluster.facts());
    let settings = Api::<ConfigMap>::namespaced(client.clone(), &facts.namespace);
    let (settings, served) =
        tokio::try_join!(settings.get("argocd-cm"), Discovery::new(client).run_aggregated())
            .map_err(Error::kubernetes("read Argo CD's settings and the cluster's kinds"))?;
    let settings = settings.data.unwrap_or_default();
    let is_enabled =
        |tool: &str| settings.get(&format!("{tool}.enable")).is_none_or(|value| value != "false");
    let schemes = settings.get("helm.valuesFileSchemes").map_or("https,http", String::as_str);
    let kinds = served
        .groups()
        .flat_map(|group| group.versions().flat_map(|version| group.versioned_resources(version)));
    let apis = kinds.flat_map(|(kind, _)| [format!("{}/{}", kind.api_version, kind.kind), kind.api_version]);
    Ok(json!({
        "kustomizeOptions": {"buildOptions": settings.get("kustomize.buildOptions")},
        "helmOptions": {"valuesFileSchemes": Vec::from_iter(schemes.split(',').map(str::trim))},
        "enabledSourceTypes": {"Kustomize": is_enabled("kustomize"), "Helm": is_enabled("helm"), "Directory": is_enabled("jsonnet")},
        "kubeVersion": facts.kubernetes,
        "apiVersions": std::collections::BTreeSet::from_iter(apis),
        "projectSourceRepos": ["*"],
    }))
}
