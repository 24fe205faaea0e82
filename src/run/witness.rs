//! Tells an idle Argo CD from a slow one, without waking anything of the scenario's.
//!
//! A witness is an Application that deploys nothing, and a set that generates nothing. The application controller answers
//! its refresh. The set's controller can find it only after it has taken every earlier event of an Application.

use std::time::Duration;

use rollcheck_core::argocd::{self, AnyObject, ApplicationSet, GROUP, REFRESH, REFRESH_AGAIN, SET_REFRESH};
use rollcheck_core::history::{Event, IN_CLUSTER};
use serde_json::json;
use tokio::time::sleep;

use super::play::Player;
use super::{Error, if_found};
use crate::record::WITNESS;

const POLL: Duration = Duration::from_millis(100);

impl Player<'_> {
    pub async fn witness(&self) -> Result<(), Error> {
        let name = format!("{}{WITNESS}{}", self.header.id, self.journal.millis());
        let (app, set) =
            (self.objects.argocd("Application", &name), self.objects.argocd("ApplicationSet", &name));
        let refused = |cause| Error::refused("write a witness")(cause);
        // Its project does not exist, so Argo CD renders nothing and reads no cluster for it.
        let spec = json!({"project": name, "destination": {"name": IN_CLUSTER[0]}});

        app.create(json!({"metadata": {"annotations": {REFRESH: "normal"}}, "spec": spec})).await?;
        let template = json!({"metadata": {}, "spec": spec});
        let generators = json!([{"list": {"elements": []}}]);
        let uid = set.create(json!({"spec": {"generators": generators, "template": template}})).await?;
        while app.get().await?.is_some_and(|app| argocd::read::<AnyObject>(&app).metadata.awaits_refresh()) {
            sleep(POLL).await;
            let again = json!({"metadata": {"annotations": {REFRESH_AGAIN: (self.journal.millis() / 4_000).to_string()}}});
            if_found(app.merge(&again).await).map_err(refused)?;
        }

        let version = format!("{GROUP}/v1alpha1");
        let owner = json!({"apiVersion": version, "kind": "ApplicationSet", "name": name, "uid": uid, "controller": true});
        if_found(app.merge(&json!({"metadata": {"ownerReferences": [owner]}})).await).map_err(refused)?;
        // The set deletes an application that it does not generate, or lists it if its policy forbids that.
        while app.get().await?.is_some() {
            let ApplicationSet { metadata, status, .. } = argocd::read(&set.get().await?.unwrap_or_default());
            if !status.resources.is_empty() {
                break;
            }
            if !metadata.awaits_refresh() {
                set.merge(&json!({"metadata": {"annotations": {SET_REFRESH: "true"}}}))
                    .await
                    .map_err(refused)?;
            }
            sleep(POLL).await;
        }
        set.delete().await?;
        app.delete().await?;

        if let Some(live) = self.live {
            live.tick().await?;
        }
        self.watches.catch_up().await?;
        self.journal.log(Event::Witnessed);
        Ok(())
    }
}
