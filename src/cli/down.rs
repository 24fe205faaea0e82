//! `rollcheck down`.

use std::path::PathBuf;

use rollcheck_cluster::backend::{self, Backend, Request, kept};
use rollcheck_cluster::progress::Progress;
use semver::Version;

use super::{print, target};
use crate::error::Error;
use crate::run;

/// None of these comes from the environment: what is removed is what was typed.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only kept clusters of this backend
    #[arg(long, value_enum)]
    backend: Option<Backend>,

    /// Only kept clusters of this release
    #[arg(long, value_name = "VERSION", value_parser = target::version)]
    argocd: Option<Version>,

    /// Also remove what any rollcheck has left on this existing cluster
    #[arg(long, value_name = "FILE", requires = "context")]
    kubeconfig: Option<PathBuf>,

    /// That cluster's context
    #[arg(long, value_name = "NAME", requires = "kubeconfig")]
    context: Option<String>,

    /// Where Argo CD is on it, if rollcheck cannot find out
    #[arg(long, value_name = "NAME", requires = "kubeconfig")]
    argocd_namespace: Option<String>,
}

pub fn down(args: &Args) -> Result<(), Error> {
    crate::runtime()?.block_on(async {
        let kubeconfig = args.kubeconfig.as_deref().map(target::absolute);
        let is_chosen = |request: &Request| {
            args.backend.is_none_or(|backend| backend == request.backend)
                && args.argocd.as_ref().is_none_or(|version| *version == request.argocd)
                && (args.context.is_none()
                    || (&args.context, &kubeconfig) == (&request.context, &request.kubeconfig))
        };
        let mut entries = kept::entries();
        entries.retain(|entry| is_chosen(entry.request()));
        for entry in &entries {
            entry.take_down().await?;
            let verb = if entry.request().backend == Backend::Existing { "Left" } else { "Took down" };
            print(format!("{verb} {}.", entry.request()));
        }
        backend::remove_leftovers(&Progress::to_stderr()).await?;
        if kubeconfig.is_some() {
            let request = Request {
                kubeconfig,
                context: args.context.clone(),
                namespace: args.argocd_namespace.clone(),
                ..Request::default()
            };
            let place = backend::locate(&request).await?;
            let ids = run::remove_every_run(&place.client, &place.namespace).await?;
            print(if ids.is_empty() {
                "No run has left anything there.".to_owned()
            } else {
                format!("Removed {}.", ids.join(", "))
            });
        } else if entries.is_empty() {
            print("No cluster is up.");
        }
        Ok(())
    })
}
