//! The manifests of an application whose sources all have checkouts.

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_argocd::{Application, Declared, Message, Source};
use serde_json::{Map, Value, json};

use super::{AT_ONCE, Checkout, Expansion, Renderer, Repositories, identity, without_query};
use crate::{Contents, Error, Settings};

/// The fields that decide how a source renders. `plugin` is left out, since it would run the user's commands.
const RENDERING: [&str; 5] = ["path", "ref", "helm", "kustomize", "directory"];
/// The working tree is taken to be what will be merged into one of these.
const TRUNKS: [&str; 5] = ["", "HEAD", "main", "master", "trunk"];

/// One state of the user's repositories.
pub struct Tree<'a> {
    pub checkouts: &'a [Checkout],
    pub repositories: &'a Repositories,
    pub settings: &'a Settings,
}

impl<R: Renderer> Expansion<'_, R> {
    /// In the order of `applications`.
    pub async fn contents(
        &self,
        applications: impl Iterator<Item = &Application>,
        tree: &Tree<'_>,
    ) -> Result<Vec<Contents>, Error> {
        let mut all: Vec<Contents> =
            stream::iter(applications.map(|application| self.contents_of(application, tree)))
                .buffered(AT_ONCE)
                .try_collect()
                .await?;
        let is_absent = |contents: &Contents| match contents {
            Contents::Broken(cause) => Message::PathNotFound.is_in(cause),
            _ => false,
        };
        if !all.is_empty() && all.iter().all(is_absent) && tree.checkouts.iter().all(Checkout::is_partial) {
            all.fill(Contents::Unknown(
                "the checkout has no manifests, and is taken for a part of the repository".to_owned(),
            ));
        }
        Ok(all)
    }

    async fn contents_of(&self, application: &Application, tree: &Tree<'_>) -> Result<Contents, Error> {
        let (spec, written) = (&application.spec, application.spec.written_sources());
        let is_on_trunk =
            |source: &Source| TRUNKS.contains(&source.target_revision().trim_start_matches("refs/heads/"));
        // The checkout says nothing certain of a source that follows another branch.
        let broken =
            |cause| match written.iter().find(|source| source.chart().is_none() && !is_on_trunk(source)) {
                Some(source) => Contents::Unknown(format!(
                    "it follows {:?}, and the checkout fails: {cause}",
                    source.target_revision()
                )),
                None => Contents::Broken(cause),
            };
        if let Some(file) = missing_value_file(written, tree.checkouts) {
            return Ok(broken(format!("the value file {file} does not exist")));
        }
        let sources = match Result::<Vec<_>, _>::from_iter(
            written.iter().map(|source| local(source, tree.repositories)),
        ) {
            Ok(sources) if sources.is_empty() => return Ok(Contents::Unknown("it has no source".to_owned())),
            Ok(sources) => sources,
            Err(cause) => return Ok(Contents::Unknown(cause)),
        };
        let reference = |source: &Source| {
            Some((
                source.reference()?,
                json!({"repo": {"repo": source.repo_url()}, "targetRevision": "HEAD"}),
            ))
        };
        let mut objects = Vec::new();
        for source in sources.iter().filter(|source| sources.len() == 1 || source.path().is_some()) {
            let request = json!({
                "repo": {"repo": source.repo_url()},
                "revision": "HEAD",
                // Helm takes it for the release's name.
                "appName": application.metadata.name,
                "namespace": spec.destination.namespace,
                "projectName": spec.project,
                "applicationSource": source,
                "hasMultipleSources": spec.has_multiple_sources(),
                "refSources": Map::from_iter(sources.iter().filter_map(reference)),
                "kustomizeOptions": {"buildOptions": tree.settings.kustomize_options()},
            });
            match self.renderer.render(request).await? {
                Ok(texts) => objects
                    .extend(texts.iter().flat_map(|text| serde_json::from_str(text)).map(Declared::new)),
                Err(whole) => {
                    let safe = (self.quote)(&whole.replace(&format!("{}/", tree.repositories.base), ""));
                    return Ok(match Message::NeedsMoreThanCheckout.is_in(&whole) {
                        true => Contents::Unknown(format!("Argo CD cannot render it offline: {safe}")),
                        false => broken(safe),
                    });
                }
            }
        }
        tree.settings.exclude(&mut objects);
        Ok(Contents::Rendered(objects))
    }
}

/// A chart from elsewhere cannot be rendered, but the values that it takes from a checkout can be looked for.
fn missing_value_file<'a>(sources: &'a [Source], checkouts: &[Checkout]) -> Option<&'a str> {
    let locate = |file: &str| {
        let (name, path) =
            file.split_once('/').filter(|(_, path)| !path.contains(['*', '?', '[', '{', '$']))?;
        let url = sources.iter().find(|source| source.reference().as_deref() == Some(name))?.repo_url();
        let checkout = checkouts.iter().find(|checkout| identity(&checkout.url) == identity(url))?;
        Some(checkout.dir.join(path.trim_start_matches('/')))
    };
    sources
        .iter()
        .flat_map(Source::required_value_files)
        .find(|file| locate(file).is_some_and(|path| !path.exists()))
}

/// The same source, read from its checkout.
fn local(source: &Source, repositories: &Repositories) -> Result<Source, String> {
    let url = without_query(source.repo_url());
    let local = repositories.local(url).ok_or_else(|| format!("{url} has no --checkout"))?;
    if source.has_plugin() {
        return Err("it is rendered by a plugin".to_owned());
    }
    let mut safe = Value::Object(
        RENDERING.iter().filter_map(|key| Some((key.to_string(), source.0.get(key)?.clone()))).collect(),
    );
    (safe["repoURL"], safe["targetRevision"]) = (json!(local), json!("HEAD"));
    if let Some(chart) = source.chart() {
        safe["path"] = json!(chart);
    }
    Ok(Source(safe))
}
