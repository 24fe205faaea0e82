//! Real Argo CD as a [`Renderer`].

use std::io::Write;
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_cluster::backend::{self, CliOutput, Cluster, Place, Rendered, Request, kept, new_id};
use rollcheck_cluster::progress::Progress;
use semver::Version;
use serde_json::Value;

use super::trials::Trials;
use super::{Answer, Generated, Renderer, Repositories, Trial, publish};
use crate::Error;
use crate::repository::Snapshot;

/// Older ones have no `argocd appset generate`.
const OLDEST_RENDERER: Version = Version::new(2, 13, 0);
const WRITES_AT_ONCE: usize = 16;
const MAX_APPLICATIONS: usize = 10_000;

pub struct Live {
    cluster: Arc<dyn Cluster>,
    place: Place,
    id: String,
    trials: Trials,
    /// For checkouts and for the CLI's input.
    dir: tempfile::TempDir,
    /// Every generator sees every cluster Secret, so a kept cluster is reserved for us alone.
    turn: Option<kept::Reservation>,
    context: tokio::sync::OnceCell<Value>,
    /// The cluster Secrets that stand in for the user's at present.
    stand_ins: tokio::sync::Mutex<Vec<Value>>,
}

impl Live {
    pub async fn start(wanted: &Request, progress: &Progress) -> Result<Self, Error> {
        let is_able = wanted.argocd >= OLDEST_RENDERER;
        let request = Request {
            argocd: if is_able { wanted.argocd.clone() } else { Request::default().argocd },
            argocd_binary: wanted.argocd_binary.clone(),
            new_globbing: wanted.new_globbing,
            ..Request::default()
        };
        let (turn, cluster) = match kept::find(&request) {
            Some(entry) => (Some(kept::reserve(&entry, true).await?), kept::attach(&entry).await?),
            None => (None, backend::start(&request, progress).await?),
        };
        let (id, home) = (new_id(), &cluster.facts().repositories.dir);
        let dir = tempfile::Builder::new().prefix(&id).rand_bytes(0).tempdir_in(home);
        let dir = dir.map_err(|cause| Error::Unwritable(home.clone(), cause))?;
        Ok(Self {
            place: Place::of_argocd(&cluster.client()),
            trials: Trials::new(cluster.client(), &id),
            cluster,
            id,
            dir,
            turn,
            context: Default::default(),
            stand_ins: Default::default(),
        })
    }

    /// A kept cluster that cannot be cleared is given up.
    pub async fn stop(self) {
        if self.turn.is_none() {
            return self.cluster.stop().await;
        }
        if self.clear().await.is_err() || self.trials.clear().await.is_err() {
            self.cluster.discard().await;
        }
    }

    async fn clear(&self) -> Result<(), backend::Error> {
        let ours = kube::api::ListParams::default().labels(&format!("{}={}", backend::RUN_LABEL, self.id));
        let deleted = self.place.api("v1", "Secret").delete_collection(&Default::default(), &ours).await;
        deleted.map(drop).map_err(backend::Error::kubernetes("delete the stand-ins for clusters"))
    }
}

impl Renderer for Live {
    fn version(&self) -> Version {
        self.cluster.facts().argocd.clone()
    }

    async fn publish(&self, side: &str, snapshots: &[&Snapshot]) -> Result<Repositories, Error> {
        let base = self.cluster.facts().repositories.join(&self.id).join(side).url;
        publish::copy_all(snapshots, &self.dir.path().join(side), base).await
    }

    async fn set_clusters(&self, secrets: Vec<Value>) -> Result<(), Error> {
        let mut present = self.stand_ins.lock().await;
        if *present == secrets {
            return Ok(());
        }
        if !present.is_empty() {
            self.clear().await?;
        }
        present.clone_from(&secrets);
        let create = |mut secret: Value| {
            let metadata = &mut secret["metadata"];
            metadata["name"] =
                format!("{}-{}", self.id, metadata["name"].as_str().unwrap_or_default()).into();
            metadata["labels"][backend::RUN_LABEL] = self.id.clone().into();
            self.place.create(secret)
        };
        Ok(stream::iter(secrets).map(Ok).try_for_each_concurrent(WRITES_AT_ONCE, create).await?)
    }

    async fn generate(&self, mut set: Value) -> Result<Generated, Error> {
        set["metadata"]["namespace"] = self.place.namespace.clone().into();
        let unwritable = |cause| Error::Unwritable(self.dir.path().to_owned(), cause);
        let mut file = tempfile::NamedTempFile::new_in(&self.dir).map_err(unwritable)?;
        file.write_all(set.to_string().as_bytes()).map_err(unwritable)?;
        let args = ["appset", "generate", "--output=json", &file.path().to_string_lossy()].map(str::to_owned);
        let output = self.cluster.argocd(&args).await?;
        // If a component has died, the CLI's failure is not the fault of the user's files.
        match self.cluster.breakdown().await.filter(|_| output.exit != 0) {
            Some(dead) => Err(Error::ClusterDied(format!("{} {}", dead.component, dead.detail))),
            None => Ok(applications(&output)),
        }
    }

    async fn render(&self, request: Value) -> Result<Rendered, Error> {
        let context = self.context.get_or_try_init(|| backend::request_context(self.cluster.as_ref()));
        let mut whole = context.await?.clone();
        let kinds =
            [&whole, &request].into_iter().filter_map(|part| part["apiVersions"].as_array()).flatten();
        let kinds = Value::from_iter(kinds.cloned());
        json_patch::merge(&mut whole, &request);
        whole["apiVersions"] = kinds;
        Ok(self.cluster.render(&whole).await?)
    }

    async fn try_out(&self, trial: &Trial<'_>) -> Result<Answer, Error> {
        Box::pin(self.trials.run(trial)).await
    }
}

fn applications(output: &CliOutput) -> Generated {
    let first = serde_json::Deserializer::from_str(&output.text).into_iter::<Value>().next();
    match first.and_then(Result::ok).filter(|_| output.exit == 0) {
        Some(Value::Array(all)) if all.len() > MAX_APPLICATIONS => {
            Err(format!("it makes {} applications, and rollcheck plans {MAX_APPLICATIONS}", all.len()))
        }
        Some(Value::Array(all)) => Ok(all),
        Some(Value::Null) => Ok(Vec::new()),
        Some(one) => Ok(vec![one]),
        None => Err(complaint(output)),
    }
}

/// The CLI's final error, without the log before it. Argo CD 3 logs JSON, and Argo CD 2 logs text.
fn complaint(output: &CliOutput) -> String {
    let last = output.text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    let as_json = || Some(serde_json::from_str::<Value>(last).ok()?["msg"].as_str()?.to_owned());
    let as_text = || serde_json::from_str(last.split_once(" msg=")?.1).ok();
    let message = as_json().or_else(as_text).unwrap_or_else(|| last.to_owned());
    // The server appends its own log of the generation, which repeats the error.
    message.split("\ntime=").next().unwrap_or_default().split("\n{\"").next().unwrap_or_default().to_owned()
}
