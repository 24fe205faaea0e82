//! `rollcheck up`.

use rollcheck_cluster::backend::kept::{self, Entry};
use rollcheck_cluster::backend::{Backend, Request};
use rollcheck_cluster::progress::Progress;
use tokio_util::sync::CancellationToken;

use super::target::Target;
use super::{keeper, print, signals};
use crate::error::Error;

pub fn up(target: &Target) -> Result<(), Error> {
    let requests = target.requests()?;
    crate::runtime()?.block_on(async {
        let progress = Progress::to_stderr();
        let interrupt = signals::interrupt(&progress)?;
        for request in requests {
            print(directions(&ensure(&request, &progress, &interrupt).await?).await?);
        }
        Ok(())
    })
}

pub async fn ensure(
    request: &Request,
    progress: &Progress,
    interrupt: &CancellationToken,
) -> Result<Entry, Error> {
    if kept::find(request).is_none() {
        keeper::spawn(request, progress, interrupt).await?;
    }
    kept::find(request).ok_or_else(|| Error::keeper("the cluster ended as soon as it was ready"))
}

/// Commands to paste into a shell.
pub async fn directions(entry: &Entry) -> Result<String, Error> {
    let cluster = kept::attach(entry).await?;
    let (facts, request) = (cluster.facts(), entry.request());
    let options = identifying(request);
    let flags = || {
        options
            .iter()
            .map(|(name, value)| format!("--{name}={}", quoted(value)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let variable = |(name, value): &(&str, String)| {
        format!("ROLLCHECK_{}={}", name.to_uppercase().replace('-', "_"), quoted(value))
    };
    let joined = |words: Vec<String>| words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
    let down = if request.backend == Backend::Existing { format!(" {}", flags()) } else { String::new() };
    let lines = [
        format!("Argo CD {} is up on {}.", facts.argocd, request.backend),
        format!("{} get applications", joined(facts.kubectl())),
        format!("{} app list", joined(cluster.argocd_command().await?)),
        format!("rollcheck run {}", flags()),
        format!("{} cargo test", options.iter().map(variable).collect::<Vec<_>>().join(" ")),
        format!("rollcheck down{down}"),
    ];
    Ok(lines.join("\n  "))
}

/// The options that a later run must repeat in order to find this cluster.
fn identifying(request: &Request) -> Vec<(&'static str, String)> {
    let path = |path: &Option<std::path::PathBuf>| Some(path.as_ref()?.display().to_string());
    let is_chosen = request.backend != Backend::Existing || request.argocd != Request::default().argocd;
    let options = [
        ("backend", Some(request.backend.to_string())),
        ("argocd", is_chosen.then(|| request.argocd.to_string())),
        ("argocd-binary", path(&request.argocd_binary)),
        ("kubeconfig", path(&request.kubeconfig)),
        ("context", request.context.clone()),
        ("argocd-namespace", request.namespace.clone()),
    ];
    options.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn quoted(word: &str) -> String {
    let quote = |text| shlex::try_quote(text).unwrap_or_default();
    match word.split_once('=').filter(|(flag, _)| flag.starts_with("--")) {
        Some((flag, value)) => format!("{}={}", quote(flag), quote(value)),
        None => quote(word).into_owned(),
    }
}
