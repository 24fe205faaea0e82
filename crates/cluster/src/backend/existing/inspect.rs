//! Finds Argo CD on a cluster and checks that it can be tested, changing nothing.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::Pod;
use kube::api::ListParams;
use kube::{Api, ResourceExt};
use rollcheck_argocd::Controller;
use semver::Version;

use crate::backend::installed::{self, Pods, is_component};
use crate::backend::objects::Place;
use crate::backend::{Error, Request, kubeconfig};

const SWITCH: &str = "ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_PROGRESSIVE_SYNCS";

pub async fn inspect(request: &Request) -> Result<(Place, Pods, Version), Error> {
    let place = locate(request).await?;
    let pods = Pods::watch(&place).await?;
    let pod = pods.one(&Controller::ApplicationSet.to_string())?;
    if !pods.has_switch(&pod, "--enable-progressive-syncs", SWITCH).await? {
        return Err(Error::Unsuitable(format!(
            "progressive syncs are off in the namespace {}; set `applicationsetcontroller.enable.progressive.syncs` to \
             \"true\" in argocd-cmd-params-cm, and restart the ApplicationSet controller",
            place.namespace
        )));
    }
    let version = installed::argocd_version(&pods).await?;
    super::mtls::refuse(&pods, &version).await?;
    Ok((place, pods, version))
}

/// Argo CD's namespace: the one named, else the context's if Argo CD is there, else the only one that has it.
pub async fn locate(request: &Request) -> Result<Place, Error> {
    let path = request.kubeconfig.clone().unwrap_or_default();
    let mut place = kubeconfig::connect(&path, request.context.as_deref()).await?;
    place.kubernetes_version().await?;
    place.namespace = request.namespace.clone().unwrap_or(place.namespace);
    let mut found = namespaces(Api::namespaced(place.client.clone(), &place.namespace)).await;
    if request.namespace.is_none() && !found.as_ref().is_ok_and(|found| found.len() == 1) {
        found = namespaces(Api::all(place.client.clone())).await;
    }
    match &found?.into_iter().collect::<Vec<_>>()[..] {
        [namespace] => Ok(Place { namespace: namespace.clone(), ..place }),
        [] => Err(Error::Unsuitable(format!(
            "found no ApplicationSet controller in {}; install Argo CD there, or use --backend kind",
            request
                .namespace
                .as_ref()
                .map_or("any namespace".to_owned(), |name| format!("the namespace {name}"))
        ))),
        several => Err(Error::Unsuitable(format!(
            "Argo CD is in {}; choose with --argocd-namespace",
            several.join(" and ")
        ))),
    }
}

async fn namespaces(api: Api<Pod>) -> Result<BTreeSet<String>, Error> {
    let listed = api.list_metadata(&ListParams::default().labels("app.kubernetes.io/name")).await;
    let listed = listed
        .map_err(Error::kubernetes("look for Argo CD's pods (--argocd-namespace narrows the search)"))?;
    let pods = listed.into_iter().map(|item| Pod { metadata: item.metadata, ..Pod::default() });
    Ok(pods
        .filter(|pod| is_component(pod, &Controller::ApplicationSet.to_string()))
        .filter_map(|pod| pod.namespace())
        .collect())
}
