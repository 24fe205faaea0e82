//! Brings a local cluster up, each part as soon as what it needs is there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rollcheck_argocd::Controller;
use semver::Version;

use super::argocd::{self, Argocd};
use super::credentials::Credentials;
use super::supervisor::Supervisor;
use super::{Local, NAMESPACE, bounds, kubernetes, objects, readiness, seal};
use crate::backend::manifest::Manifest;
use crate::backend::objects::Place;
use crate::backend::{Error, Facts, LogMarks, Repository, Request};
use crate::progress::Progress;
use crate::tools::{Cache, Toolset};

/// Lets the repo server run unconfined where the kernel cannot confine it.
const SINGLE_USER: &str = "ROLLCHECK_SINGLE_USER";

pub async fn start(request: &Request, progress: &Progress) -> Result<Local, Error> {
    // What the user gave comes first, so that a mistake in it costs no download.
    let mut manifest = match &request.install_manifest {
        Some(location) => Some(Manifest::read(location).await?),
        None => None,
    };
    let (cache, is_confined) = (Cache::from_env()?, confines()?);
    let binary = match &request.argocd_binary {
        Some(path) => locate(path)?,
        None => cache.provide(&Toolset::argocd(&request.argocd), progress).await?.join("argocd"),
    };
    let tools = cache.provide(&Toolset::kubernetes(), progress).await?;
    // A locked build needs no network once it is installed, and its expectations were measured with no schemas.
    if manifest.is_none()
        && request.argocd_binary.is_none()
        && !Toolset::locked_argocd().contains(&request.argocd)
    {
        manifest = Manifest::of_release(&request.argocd, &cache).await;
    }

    let activity = progress.begin(&match &request.argocd_binary {
        Some(path) => format!("Starting Kubernetes and Argo CD from {}", path.display()),
        None => format!("Starting Kubernetes and Argo CD {}", request.argocd),
    });
    let supervisor = Arc::new(Supervisor::new(&tools)?);
    let credentials = Credentials::create(&supervisor)?;
    let repositories = repositories(&supervisor)?;
    let api = async {
        kubernetes::start_etcd(&supervisor, &tools).await?;
        let (port, client) = kubernetes::start_api(&supervisor, &tools, &credentials, "").await?;
        let place = Place::of_argocd(&client);
        objects::install(&supervisor, &place, manifest.as_ref()).await.map(|()| (port, place))
    };
    let services = async {
        let version = argocd::version(&supervisor, &binary).await?;
        let mut remarks = Vec::from_iter(choose_helm(&supervisor, &version, &cache, progress).await.err());
        if !is_confined {
            let remark =
                format!("The repo server was open to other users of the machine, as {SINGLE_USER} allows.");
            progress.say(&remark);
            remarks.push(remark);
        }
        // A toolset may be a link into another cache.
        let readable = [repositories.dir.clone(), cache.path("tools"), tools.join("../..")];
        let argocd = Argocd::start(&supervisor, &tools, &binary, is_confined.then_some(&readable)).await?;
        readiness::prove_rendering(&supervisor, &argocd, &repositories).await?;
        Ok::<_, Error>((argocd, version, remarks))
    };
    let all = async {
        activity.detail("API server");
        let ((port, place), (mut argocd, version, remarks)) = tokio::try_join!(api, services)?;
        argocd.new_globbing = request.new_globbing;
        activity.detail("controllers");
        kubernetes::start_controllers(&supervisor, &tools, "")?;
        for controller in Controller::BOTH {
            argocd.start_controller(&supervisor, controller, &Default::default(), None)?;
        }
        readiness::prove(&supervisor, &place, &repositories).await?;

        let facts = Facts {
            argocd: version,
            kubernetes: place.kubernetes_version().await?,
            namespace: NAMESPACE.into(),
            crds: if manifest.is_some() { "upstream" } else { "schemaless" }.into(),
            image: None,
            remarks,
            refresh_grace_seconds: 0,
            idle_kinds: kubernetes::IDLE_KINDS.map(String::from).into(),
            repositories: repositories.clone(),
            kubeconfig: supervisor.path("kubeconfig"),
            context: None,
        };
        Ok::<_, Error>(Local {
            supervisor: supervisor.clone(),
            client: place.client,
            facts,
            argocd,
            port,
            tools: tools.clone(),
            credentials: credentials.clone(),
            gates: Default::default(),
            relays: Default::default(),
            remote: Default::default(),
            session: Default::default(),
            last_breakdown: Default::default(),
        })
    };
    let cause = tokio::select! {
        biased;
        error = supervisor.failure() => error,
        started = all => match started {
            Err(error) if !error.is_bad_input() => error,
            other => return other,
        },
    };
    // Asked again, since Kubernetes may have failed before the first answer came.
    let version = argocd::version(&supervisor, &binary).await?;
    let dir = request.start_logs(&version, &cache);
    let logs = supervisor.logs.save(&LogMarks::new(), &dir).map(|()| dir);
    Err(Error::NotStarted { argocd: version, cause: Box::new(cause), logs })
}

/// Whether the repo server will be confined. It is an error if it cannot be, unless the user has said that it need not.
pub fn confines() -> Result<bool, Error> {
    match bounds::check_confinement() {
        Ok(()) => Ok(true),
        Err(_) if std::env::var_os(SINGLE_USER).is_some_and(|value| value == "1") => Ok(false),
        Err(cause) => Err(Error::Unconfined { cause, variable: SINGLE_USER }),
    }
}

/// Gives a version the major version of Helm that it ships with, or says why it could not.
async fn choose_helm(
    supervisor: &Supervisor,
    version: &Version,
    cache: &Cache,
    progress: &Progress,
) -> Result<(), String> {
    if (version.major, version.minor) < (3, 5) {
        return Ok(());
    }
    let remark = |cause: String| format!("Argo CD {version} ships with Helm 4, and ran with Helm 3: {cause}");
    let helm =
        cache.provide(&Toolset::helm_4(), progress).await.map_err(|error| remark(error.to_string()))?;
    seal::write_shim(&supervisor.path("sealed"), &helm, "helm").map_err(|error| remark(error.to_string()))
}

/// Under a name that cannot be guessed, in a directory that the repo server cannot list.
fn repositories(supervisor: &Supervisor) -> Result<Repository, Error> {
    let dir = supervisor.path(&format!("repositories/{:032x}", rand::random::<u128>()));
    std::fs::create_dir(&dir).map_err(Error::io("make a directory for the repositories"))?;
    // Only a relative path has no URL, and the private directory's is absolute.
    let url =
        url::Url::from_file_path(&dir).map_or_else(|()| format!("file://{}", dir.display()), String::from);
    Ok(Repository { dir, url })
}

/// Absolute, since children run in another directory.
pub fn locate(binary: &Path) -> Result<PathBuf, Error> {
    binary.canonicalize().map_err(|error| Error::Binary { path: binary.to_owned(), cause: error.to_string() })
}
