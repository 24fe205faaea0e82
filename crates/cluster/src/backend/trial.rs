//! Shows that a cluster works, by giving each controller something to do.

use kube::api::{DeleteParams, Patch, PatchParams};
use rollcheck_argocd::{Application, Controller, KINDS, REFRESH, SyncStatus};
use serde_json::{Value, json};

use super::objects::{ARGOCD_API, Place, RUN_LABEL};
use super::{Error, Repository};
use crate::git::Git;
use crate::net::causes;

/// A project, an application and a set, which deploy nothing. Its checks say what is still missing.
pub struct Trial {
    pub place: Place,
    pub id: String,
}

/// Makes a repository with one commit and no files.
pub async fn make_empty(repository: &Repository) -> Result<(), Error> {
    let mut git = Git::init(&repository.dir).await?;
    Ok(git.publish(git.prepare("trial", "main", &Default::default(), &[]).await?, "main", &[]).await?)
}

impl Trial {
    /// Makes the empty repository that the application points at.
    pub async fn prepare(&self, repositories: &Repository) -> Result<(), Error> {
        make_empty(&repositories.join(&self.id)).await
    }

    pub async fn begin(&self, repositories: &Repository) -> Result<(), Error> {
        let destination = json!({"server": "https://kubernetes.default.svc", "namespace": self.id});
        let source = json!({"repoURL": repositories.join(&self.id).url, "path": "."});
        let application = json!({"project": self.id, "source": source, "destination": destination});
        let template = json!({"metadata": {"name": self.id}, "spec": application});
        let specs = [
            ("AppProject", json!({"sourceRepos": [source["repoURL"]], "destinations": [destination]})),
            ("Application", application),
            ("ApplicationSet", json!({"generators": [{"list": {"elements": []}}], "template": template})),
        ];
        for (kind, spec) in specs {
            let metadata = json!({"name": self.id, "labels": {RUN_LABEL: self.id}});
            self.place.apply_argocd(kind, metadata, spec).await?;
        }
        Ok(())
    }

    /// A comparison goes through the repo server, git, the cache and the controller's view of the cluster.
    pub async fn reconciled(&self, controller: Controller) -> Result<(), String> {
        let kind = match controller {
            Controller::Application => "Application",
            Controller::ApplicationSet => "ApplicationSet",
        };
        let api = self.place.api(ARGOCD_API, kind);
        let object = api.get(&self.id).await.map_err(|error| causes(&error))?;
        // A set's conditions read as an application's do.
        let Application { status, .. } = rollcheck_argocd::read(&object.data);
        if status.sync.status == SyncStatus::Synced {
            return Ok(());
        }
        if status.conditions.is_empty() {
            return Err(format!("a trial {kind} has no status"));
        }
        if controller == Controller::ApplicationSet {
            return Ok(());
        }
        // Argo CD does not retry a comparison that failed before the repo server was up, so ask for another.
        let again = Patch::Merge(json!({"metadata": {"annotations": {REFRESH: "hard"}}}));
        api.patch(&self.id, &PatchParams::default(), &again).await.map_err(|error| causes(&error))?;
        let messages = Vec::from_iter(status.conditions.into_iter().map(|condition| condition.message));
        Err(format!("a trial {kind} fails: {}", messages.join("; ")))
    }

    /// Makes an orphan, whose removal shows that the garbage collector knows Argo CD's kinds. That can take 30 s.
    pub async fn leave_orphan(&self) -> Result<(), Error> {
        let absent: Value =
            json!({"apiVersion": ARGOCD_API, "kind": "Application", "name": "absent", "uid": "0"});
        let metadata = json!({"name": self.id, "ownerReferences": [absent]});
        self.place.create(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})).await
    }

    pub async fn orphan_collected(&self) -> Result<(), String> {
        match self.place.api("v1", "ConfigMap").get_opt(&self.id).await.map_err(|error| causes(&error))? {
            Some(_) => Err("an orphaned ConfigMap is still there".to_owned()),
            None => Ok(()),
        }
    }

    /// Ignores errors: an object that cannot be deleted was never made, or the cluster is out of reach.
    pub async fn end(&self) {
        for kind in KINDS {
            let _ = self.place.api(ARGOCD_API, kind).delete(&self.id, &DeleteParams::default()).await;
        }
    }
}
