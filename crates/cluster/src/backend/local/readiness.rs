//! Waits until a new cluster's controllers have each handled a trial object.

use rollcheck_core::history::Controller;

use super::kubernetes::CONTROLLER_MANAGER;
use super::supervisor::Supervisor;
use crate::backend::objects::{Place, new_id};
use crate::backend::trial::Trial;
use crate::backend::{Error, Repository};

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
