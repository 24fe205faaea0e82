//! Waits until a new cluster's components have each handled a trial.

use rollcheck_argocd::Controller;
use serde_json::json;

use super::argocd::Argocd;
use super::kubernetes::CONTROLLER_MANAGER;
use super::supervisor::Supervisor;
use crate::backend::objects::{Place, new_id};
use crate::backend::trial::{self, Trial};
use crate::backend::{Error, Repository};

/// Asks the repo server itself. Through the controller, a failure that lasts looks like one that will pass.
pub async fn prove_rendering(
    supervisor: &Supervisor,
    argocd: &Argocd,
    repositories: &Repository,
) -> Result<(), Error> {
    let (repository, server) = (repositories.join(&new_id()), argocd.repo_server_client()?);
    trial::make_empty(&repository).await?;
    let source = json!({"repoURL": repository.url, "path": "."});
    let request = json!({"repo": {"repo": repository.url}, "revision": "main", "applicationSource": source});
    let answer = supervisor.until("repo-server", "answering", async || Ok(server.render(&request).await));
    let Err(cause) = answer.await?.unwrap_or_else(|error| Err(error.to_string())) else { return Ok(()) };
    let log = supervisor.logs.excerpt("repo-server", 0);
    Err(Error::Ended {
        component: "repo-server".to_owned(),
        detail: format!("cannot render an empty repository: {cause}. From its log:\n{log}"),
    })
}

/// Leaves none of its objects behind.
pub async fn prove(supervisor: &Supervisor, place: &Place, repositories: &Repository) -> Result<(), Error> {
    let trial = Trial { place: place.clone(), id: new_id() };
    trial.prepare(repositories).await?;
    trial.begin(repositories).await?;
    trial.leave_orphan().await?;
    for controller in Controller::BOTH {
        supervisor.until(&controller.to_string(), "reconciling", || trial.reconciled(controller)).await?;
    }
    supervisor.until(CONTROLLER_MANAGER, "collecting garbage", || trial.orphan_collected()).await?;
    trial.end().await;
    Ok(())
}
