//! Has real Argo CD render a user's sets and sources, on a local cluster that can reach nothing of theirs.

mod checkout;
mod expand;
pub mod files;
mod sources;

use std::sync::Arc;

pub use checkout::{Checkout, with_remotes};
use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_cluster::backend::{self, CliOutput, Cluster, Place, Request, kept, new_id};
use rollcheck_cluster::progress::Progress;
use rollcheck_scenario::plan::{Code, Finding, Manifest, Repositories, Rewriter};
use semver::Version;
use serde_json::Value;

use crate::run::Error;

/// Older ones have no `argocd appset generate`.
const OLDEST_RENDERER: Version = Version::new(2, 13, 0);
/// How many `argocd` CLI processes run at once.
const AT_ONCE: usize = 4;
const WRITES_AT_ONCE: usize = 16;
const MAX_APPLICATIONS: usize = 10_000;

pub struct Renderer {
    cluster: Arc<dyn Cluster>,
    place: Place,
    id: String,
    /// For checkouts and for the CLI's input.
    dir: tempfile::TempDir,
    /// Every generator sees every cluster Secret, so a kept cluster is reserved for us alone.
    turn: Option<kept::Reservation>,
    context: tokio::sync::OnceCell<Value>,
    /// The cluster Secrets that stand in for the user's at present.
    stand_ins: tokio::sync::Mutex<Vec<Value>>,
}

impl Renderer {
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
        let dir = dir.map_err(|cause| Error::Directory(home.clone(), cause))?;
        Ok(Self {
            place: Place::of_argocd(&cluster.client()),
            cluster,
            id,
            dir,
            turn,
            context: Default::default(),
            stand_ins: Default::default(),
        })
    }

    pub fn version(&self) -> Version {
        self.cluster.facts().argocd.clone()
    }

    async fn copy(&self, side: &str, checkouts: &[Checkout]) -> Result<Repositories, Error> {
        let base = self.cluster.facts().repositories.join(&self.id).join(side).url;
        checkout::copy_all(checkouts, &self.dir.path().join(side), base).await
    }

    async fn register(&self, rewriter: &Rewriter<'_>) -> Result<(), Error> {
        let (mut present, wanted) =
            (self.stand_ins.lock().await, Vec::from_iter(rewriter.stand_ins(&self.id)));
        if *present == wanted {
            return Ok(());
        }
        if !present.is_empty() {
            self.clear().await.map_err(Error::refused("delete the stand-ins for clusters"))?;
        }
        present.clone_from(&wanted);
        let secrets = stream::iter(wanted).map(Ok);
        let created = secrets.try_for_each_concurrent(WRITES_AT_ONCE, |secret| self.create(secret));
        Ok(created.await?)
    }

    async fn create(&self, mut object: Value) -> Result<(), backend::Error> {
        object["metadata"]["labels"][backend::RUN_LABEL] = self.id.clone().into();
        self.place.create(object).await
    }

    /// For each set, its applications or why there are none.
    async fn generate(
        &self,
        sets: &[Manifest],
        rewriter: &Rewriter<'_>,
    ) -> Result<Vec<Result<Vec<Value>, Vec<Finding>>>, Error> {
        let each = sets.iter().enumerate().map(async |(index, set)| {
            let safe = match rewriter.set(set, &self.place.namespace) {
                Ok(safe) => safe,
                Err(lacks) => return Ok(Err(lacks)),
            };
            let path = self.dir.path().join(format!(".set-{index}.json"));
            std::fs::write(&path, safe.to_string()).map_err(|cause| Error::Directory(path.clone(), cause))?;
            let output =
                self.argocd(&["appset", "generate", "--output=json", &path.to_string_lossy()]).await?;
            let failed = |cause: String| {
                let message = format!(
                    "Argo CD cannot render {}: {}",
                    set.name(),
                    crate::withheld::quote(&rewriter.as_the_user_s(&cause))
                );
                let fix = match cause.contains("repository not found") {
                    true => "give that repository with --checkout URL=DIR, spelt as the template spells it",
                    false => "mend the generator or the template that this names",
                };
                let is_of_patch =
                    cause.contains("templatePatch") || cause.contains("converting template to json");
                let at = if is_of_patch && set.json["spec"]["templatePatch"].is_string() {
                    "templatePatch"
                } else if cause.contains("template") {
                    "template"
                } else {
                    "generators"
                };
                vec![set.place(&format!("/spec/{at}")).error(Code::RenderFailed, message, fix)]
            };
            Ok(applications(&output).map_err(failed).map(|mut applications| {
                applications.iter_mut().for_each(|application| rewriter.restore(application, set));
                // A merge generator returns the applications in a different order each time.
                applications.sort_by_cached_key(|application| application["metadata"]["name"].to_string());
                applications
            }))
        });
        stream::iter(each).buffered(AT_ONCE).try_collect().await
    }

    async fn argocd(&self, args: &[&str]) -> Result<CliOutput, Error> {
        let output = self.cluster.argocd(&args.iter().map(ToString::to_string).collect::<Vec<_>>()).await?;
        // If a component has died, the CLI's failure is not the fault of the user's files.
        match self.cluster.breakdown().await.filter(|_| output.exit != 0) {
            Some(fault) => Err(Error::NoCluster(format!("{} {}", fault.component, fault.detail))),
            None => Ok(output),
        }
    }

    /// A kept cluster that cannot be cleared is given up.
    pub async fn stop(self) {
        if self.turn.is_none() {
            return self.cluster.stop().await;
        }
        if self.clear().await.is_err() {
            self.cluster.discard().await;
        }
    }

    async fn clear(&self) -> kube::Result<()> {
        let own = kube::api::ListParams::default().labels(&format!("{}={}", backend::RUN_LABEL, self.id));
        self.place.api("v1", "Secret").delete_collection(&Default::default(), &own).await.map(drop)
    }
}

fn applications(output: &CliOutput) -> Result<Vec<Value>, String> {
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
