//! Why a cluster did not start, or did not do as asked.

use std::path::PathBuf;

use semver::Version;

use crate::net::causes;
use crate::tools;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[cfg(not(target_os = "linux"))]
    #[error(
        "the local backend needs Linux; with Docker, use --backend kind. `explain`, `known`, `check`, \
         `report` and `compare` need no backend, and `plan` and `rehearse` run in a Linux container"
    )]
    NeedsLinux,
    #[error(transparent)]
    Tools(#[from] tools::Error),
    #[error("cannot use the install manifest {location}: {problem}")]
    Manifest { location: String, problem: Problem },
    #[error("cannot use {} as Argo CD: {cause}; give the path of an `argocd` program built for this system", path.display())]
    Binary { path: PathBuf, cause: String },
    #[error(transparent)]
    Git(#[from] crate::git::Error),
    #[error(
        "the kind backend needs Docker: {0}; install it (https://docs.docker.com/get-docker/) and start its daemon"
    )]
    Docker(String),
    #[error(
        "cannot get the image {image}: {cause}; pull or build it, \
         or name another with --node-image, --argocd-image or --redis-image"
    )]
    Image { image: String, cause: String },
    #[error("cannot use the kubeconfig {}: {cause}", path.display())]
    Kubeconfig { path: PathBuf, cause: String },
    #[error("cannot test on this cluster: {0}")]
    Unsuitable(String),
    #[error("no pod of Argo CD's {0} is running")]
    NoPod(String),
    #[error("cannot {action}: {output}")]
    Command { action: String, output: String },
    #[error("cannot ask Argo CD's repo-server what an application renders: {0}")]
    RepoServer(String),
    #[error("the kept cluster failed: {0}")]
    Kept(String),
    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: std::io::Error },
    #[error("cannot {action}: {}", causes(cause))]
    Kubernetes { action: String, cause: Box<kube::Error> },
    #[error("cannot make the cluster's credentials: {0}")]
    Credentials(String),
    #[error("found no free loopback port for {0}")]
    NoPort(String),
    #[error("{component} {detail}")]
    Ended { component: String, detail: String },
    #[error("{component} was not {state} after {seconds} s: {detail}")]
    Timeout { component: String, state: &'static str, seconds: u64, detail: String },
    #[error("Argo CD {argocd} did not start: {cause}\n{}", whereabouts(logs))]
    NotStarted { argocd: Version, cause: Box<Self>, logs: std::io::Result<PathBuf> },
    #[error(
        "cannot keep other users of this machine from reading your files through Argo CD's repo server: \
         {cause}. Use Linux 5.13 or later with Landlock on; or, if this machine or container has \
         no other users, set {variable}=1"
    )]
    Unconfined { cause: std::io::Error, variable: &'static str },
    #[error("the cluster has been stopped")]
    Stopped,
}

fn whereabouts(logs: &std::io::Result<PathBuf>) -> String {
    match logs {
        Ok(dir) => format!("The logs are in {}", dir.display()),
        Err(cause) => format!("The logs could not be saved: {cause}"),
    }
}

impl Error {
    /// Whether the request is at fault, rather than the machine or the harness.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Tools(error) => error.is_bad_input(),
            Self::Manifest { problem: Problem::NotFetched(_), .. } => false,
            Self::Manifest { .. } | Self::Binary { .. } | Self::Kubeconfig { .. } => true,
            _ => false,
        }
    }

    pub(super) fn io(action: impl Into<String>) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Io { action: action.into(), cause }
    }

    pub fn kubernetes(action: impl Into<String>) -> impl FnOnce(kube::Error) -> Self {
        |cause| Self::Kubernetes { action: action.into(), cause: Box::new(cause) }
    }
}

/// Upstream's install manifest is under 2 MiB.
pub(super) const LIMIT_MIB: usize = 16;

/// What is wrong with an install manifest.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Unreadable(String),
    #[error("it is larger than {LIMIT_MIB} MiB")]
    TooLarge,
    #[error("it is not valid YAML: {0}")]
    Yaml(String),
    #[error("it does not define {0}; give the `manifests/install.yaml` of an Argo CD release")]
    MissingCrd(&'static str),
    #[error("it does not run Argo CD's controller; give the `manifests/install.yaml` of an Argo CD release")]
    NoController,
    #[error("{0}; check the version and the network, or give a copy with --install-manifest")]
    NotFetched(String),
}
