//! Looks for all that a backend needs, and starts nothing.

use tokio::process::Command;

use super::kind::docker;
use super::manifest::Manifest;
use super::{Backend, Error, Request, existing};
use crate::tools::{Cache, Toolset};

/// The name of a check, with what it found, or with what is missing and how to get it.
pub type Check = (&'static str, Result<String, String>);

pub async fn diagnose(request: &Request) -> Vec<Check> {
    let git = docker::output(Command::new("git").arg("--version")).await;
    let mut checks =
        vec![("git", git.map_err(|cause| format!("{cause}; install git with your package manager")))];
    let scratch = tempfile::tempfile().map(|_| std::env::temp_dir().display().to_string());
    checks
        .push(("temporary", scratch.map_err(|cause| format!("{cause}; set TMPDIR to a writable directory"))));
    let cache = Cache::from_env().and_then(|cache| cache.check_writable().map(|()| cache));
    checks.push((
        "cache",
        cache.as_ref().map(|cache| cache.path("").display().to_string()).map_err(ToString::to_string),
    ));
    let Ok(cache) = cache else { return checks };

    let mut note =
        |what, found: Result<String, Error>| checks.push((what, found.map_err(|error| error.to_string())));
    let tools = |toolset: Toolset| match cache.has(&toolset) {
        true => Ok(format!("{toolset}: in the cache")),
        false => Ok(toolset
            .check_locked()
            .map(|()| format!("{toolset}: the first run installs this from {}", toolset.source()))?),
    };
    match request.backend {
        #[cfg(not(target_os = "linux"))]
        Backend::Local => note("system", Err(Error::NeedsLinux)),
        #[cfg(target_os = "linux")]
        Backend::Local => {
            let in_words =
                |is_confined| if is_confined { "confined" } else { "open to other users" }.to_owned();
            note("repo server", super::local::confines().map(in_words));
            note("Kubernetes", tools(Toolset::kubernetes()));
            match &request.argocd_binary {
                Some(path) => {
                    note("Argo CD", super::local::locate(path).map(|path| path.display().to_string()))
                }
                None => note("Argo CD", tools(Toolset::argocd(&request.argocd))),
            }
        }
        Backend::Kind => {
            let docker = docker::server_version().await;
            let images = [&request.node_image, &request.argocd_image, &request.redis_image];
            let images: Vec<_> = images.into_iter().flatten().filter(|_| docker.is_ok()).collect();
            note("Docker", docker);
            note(
                "kind",
                docker::output(Command::new("kind").arg("version")).await.or_else(|_| tools(Toolset::kind())),
            );
            for image in images {
                note("image", docker::look_for(image).await);
            }
        }
        Backend::Existing => {
            let found = existing::inspect(request).await;
            note(
                "Argo CD",
                found.map(|(place, _, version)| {
                    format!("{version} in {}, with progressive syncs on", place.namespace)
                }),
            );
        }
    }
    match &request.install_manifest {
        Some(location) => note("manifest", Manifest::read(location).await.map(|manifest| manifest.location)),
        None if request.backend == Backend::Kind => {
            note(
                "manifest",
                Manifest::upstream(&request.argocd, &cache).await.map(|manifest| manifest.location),
            );
        }
        None => {}
    }
    checks
}
