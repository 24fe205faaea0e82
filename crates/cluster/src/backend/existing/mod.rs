//! The existing backend: someone's own Argo CD, to which rollcheck adds a git server and nothing else.

mod git_pod;
mod grace;
mod inspect;
mod mtls;

use rollcheck_argocd::Controller;

use self::git_pod::GitPod;
pub use self::inspect::{inspect, locate};
use super::installed::{self, Host, Installed, until};
use super::trial::Trial;
use super::{Error, Facts, Repository, Request};
use crate::progress::Progress;

const TRIAL_SECONDS: u64 = 60;

pub async fn start(request: &Request, progress: &Progress) -> Result<Installed, Error> {
    let activity =
        progress.begin(&format!("Checking Argo CD in {}", request.context.as_deref().unwrap_or_default()));
    let (place, pods, argocd) = inspect(request).await?;
    let kubernetes = place.kubernetes_version().await?;
    let repo_server = pods.one("repo-server")?;
    let refresh_grace_seconds = grace::seconds(&pods).await?;

    activity.detail("starting a git server");
    let git = GitPod::new(&place)?;
    let proved = async {
        let repositories = git.start(&repo_server).await?;
        activity.detail("a trial of each controller");
        prove(&git, &repositories).await.map(|()| repositories)
    };
    let repositories = match proved.await {
        Ok(repositories) => repositories,
        Err(error) => {
            git.stop().await;
            return Err(error);
        }
    };
    let facts = Facts {
        idle_kinds: Vec::new(),
        remarks: Vec::new(),
        refresh_grace_seconds,
        argocd,
        kubernetes,
        namespace: place.namespace,
        crds: "upstream".to_owned(),
        image: installed::container(&repo_server).image,
        repositories,
        kubeconfig: request.kubeconfig.clone().unwrap_or_default(),
        context: request.context.clone(),
    };
    Ok(Installed::new(facts, pods, Box::new(git)))
}

async fn prove(git: &GitPod, repositories: &Repository) -> Result<(), Error> {
    let trial: &Trial = &git.trial;
    trial.prepare(repositories).await?;
    git.publish(&trial.id).await?;
    trial.begin(repositories).await?;
    let reads = until("Argo CD", "reading from rollcheck's git server", TRIAL_SECONDS, || {
        trial.reconciled(Controller::Application)
    });
    reads.await.map_err(|cause| {
        Error::Unsuitable(format!(
            "{cause}; let the repo server reach {} on port 9418, a pod in its own namespace",
            repositories.url
        ))
    })?;
    let set_controller = Controller::ApplicationSet;
    until(&set_controller.to_string(), "reconciling", TRIAL_SECONDS, || trial.reconciled(set_controller))
        .await?;
    trial.end().await;
    Ok(())
}
