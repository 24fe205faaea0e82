//! Installs Argo CD, and waits until it works.

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_argocd::Controller;
use serde_json::Value;

use super::adapt::Installation;
use crate::backend::installed::{Pods, obstacle, until};
use crate::backend::objects::{Place, new_id};
use crate::backend::trial::Trial;
use crate::backend::{Error, Repository};
use crate::progress::Progress;

/// The node may have to pull the images.
const START_SECONDS: u64 = 600;
const TRIAL_SECONDS: u64 = 180;

pub async fn define(place: &Place, installation: &Installation) -> Result<(), Error> {
    place.create_namespace().await?;
    let is_made =
        |object: &&Value| object["kind"] == "Namespace" && object["metadata"]["name"] == *place.namespace;
    create_all(place, installation.setup.iter().filter(|object| !is_made(object)).cloned().collect()).await?;
    until("kube-apiserver", "serving Argo CD's kinds", TRIAL_SECONDS, || place.serves_argocd_kinds()).await
}

pub async fn run(
    place: &Place,
    installation: &Installation,
    repositories: &Repository,
    pods: &Pods,
    progress: &Progress,
) -> Result<(), Error> {
    let activity = progress.begin(&format!("Starting Argo CD from {}", installation.image));
    create_all(place, installation.workloads.clone()).await?;
    let trial = Trial { place: place.clone(), id: new_id() };
    trial.leave_orphan().await?;

    let ready = async || {
        let all = pods.all();
        let mut waits =
            match all.iter().filter_map(|pod| obstacle(pod).transpose()).collect::<Result<Vec<_>, _>>() {
                Ok(waits) => waits,
                Err(hopeless) => return Ok(Err(hopeless)),
            };
        activity.detail(&format!(
            "{} of {} pods ready",
            all.len() - waits.len(),
            installation.workloads.len()
        ));
        if all.len() < installation.workloads.len() {
            waits.push("not every pod has been made".to_owned());
        }
        if waits.is_empty() { Ok(Ok(())) } else { Err(waits.join("; ")) }
    };
    let proved = async {
        until("Argo CD", "ready", START_SECONDS, ready).await??;
        activity.detail("a trial of each controller");
        trial.prepare(repositories).await?;
        trial.begin(repositories).await?;
        for controller in Controller::BOTH {
            until(&controller.to_string(), "reconciling", TRIAL_SECONDS, || trial.reconciled(controller))
                .await?;
        }
        until("kube-controller-manager", "collecting garbage", TRIAL_SECONDS, || trial.orphan_collected())
            .await
    };
    let mut proved = proved.await;
    trial.end().await;
    if let Err(Error::Timeout { detail, .. }) = &mut proved {
        for pod in pods.all() {
            let name = pod.metadata.name.as_deref().unwrap_or_default();
            *detail += &format!("\nFrom the log of {name}:\n{}", pods.excerpt(&pod, false).await);
        }
    }
    proved
}

async fn create_all(place: &Place, objects: Vec<Value>) -> Result<(), Error> {
    stream::iter(objects).map(|object| place.create(object)).buffered(8).try_collect().await
}
