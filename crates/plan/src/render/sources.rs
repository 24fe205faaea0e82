//! The manifests of an application whose sources all have checkouts.

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_core::argocd::sources_of;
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
        applications: impl Iterator<Item = &Value>,
        tree: &Tree<'_>,
    ) -> Result<Vec<Contents>, Error> {
        let mut all: Vec<Contents> =
            stream::iter(applications.map(|application| self.contents_of(application, tree)))
                .buffered(AT_ONCE)
                .try_collect()
                .await?;
        let is_absent =
            |own: &Contents| matches!(own, Contents::Broken(cause) if cause.ends_with("does not exist"));
        if !all.is_empty() && all.iter().all(is_absent) && tree.checkouts.iter().all(Checkout::is_partial) {
            all.fill(Contents::Unknown(
                "the checkout has no manifests, and is taken for a part of the repository".to_owned(),
            ));
        }
        Ok(all)
    }

    async fn contents_of(&self, application: &Value, tree: &Tree<'_>) -> Result<Contents, Error> {
        let (spec, written) = (&application["spec"], sources_of(&application["spec"]));
        let is_elsewhere = |source: &&Value| {
            source["chart"].is_null()
                && !TRUNKS.contains(
                    &source["targetRevision"].as_str().unwrap_or_default().trim_start_matches("refs/heads/"),
                )
        };
        let doubted = |contents| match (contents, written.iter().find(is_elsewhere)) {
            (Contents::Broken(cause), Some(source)) => Contents::Unknown(format!(
                "it follows {}, and the checkout fails: {cause}",
                source["targetRevision"]
            )),
            (contents, _) => contents,
        };
        if let Some(file) = missing_value_file(written, tree.checkouts) {
            return Ok(doubted(Contents::Broken(format!("the value file {file} does not exist"))));
        }
        let sources = match Result::<Vec<_>, _>::from_iter(
            written.iter().map(|source| local(source, tree.repositories)),
        ) {
            Ok(sources) if sources.is_empty() => return Ok(Contents::Unknown("it has no source".to_owned())),
            Ok(sources) => sources,
            Err(cause) => return Ok(Contents::Unknown(cause)),
        };
        let reference = |source: &Value| {
            Some((
                format!("${}", source["ref"].as_str()?),
                json!({"repo": {"repo": source["repoURL"]}, "targetRevision": "HEAD"}),
            ))
        };
        let mut objects = Vec::new();
        for source in sources.iter().filter(|source| sources.len() == 1 || source["path"].is_string()) {
            let request = json!({
                "repo": {"repo": source["repoURL"]},
                "revision": "HEAD",
                // Helm takes it for the release's name.
                "appName": application["metadata"]["name"],
                "namespace": spec["destination"]["namespace"],
                "projectName": spec["project"],
                "applicationSource": source,
                "hasMultipleSources": spec["sources"].as_array().is_some_and(|all| !all.is_empty()),
                "refSources": Map::from_iter(sources.iter().filter_map(reference)),
                "kustomizeOptions": {"buildOptions": tree.settings.kustomize_options()},
            });
            match self.renderer.render(request).await? {
                Ok(texts) => {
                    objects.extend(texts.iter().filter_map(|text| serde_json::from_str::<Value>(text).ok()))
                }
                Err(whole) => {
                    let safe = (self.quote)(&whole.replace(&format!("{}/", tree.repositories.base), ""));
                    return Ok(doubted(Contents::failure(&whole, safe)));
                }
            }
        }
        tree.settings.exclude(&mut objects);
        Ok(Contents::Rendered(objects))
    }
}

/// A chart from elsewhere cannot be rendered, but the values that it takes from a checkout can be looked for.
fn missing_value_file<'a>(sources: &'a [Value], checkouts: &[Checkout]) -> Option<&'a str> {
    let strict =
        sources.iter().map(|source| &source["helm"]).filter(|helm| helm["ignoreMissingValueFiles"] != true);
    let is_missing = |file: &str| {
        let (name, path) = file
            .strip_prefix('$')?
            .split_once('/')
            .filter(|(_, path)| !path.contains(['*', '?', '[', '{', '$']))?;
        let url = sources.iter().find(|own| own["ref"] == name)?["repoURL"].as_str()?;
        Some(
            !checkouts
                .iter()
                .find(|own| identity(&own.url) == identity(url))?
                .dir
                .join(path.trim_start_matches('/'))
                .exists(),
        )
    };
    strict
        .filter_map(|helm| helm["valueFiles"].as_array())
        .flatten()
        .filter_map(Value::as_str)
        .find(|file| is_missing(file) == Some(true))
}

fn local(source: &Value, repositories: &Repositories) -> Result<Value, String> {
    let url = without_query(source["repoURL"].as_str().unwrap_or_default());
    let local = repositories.local(url).ok_or_else(|| format!("{url} has no --checkout"))?;
    if source["plugin"].is_object() {
        return Err("it is rendered by a plugin".to_owned());
    }
    let mut safe = Value::Object(
        RENDERING.iter().filter_map(|key| Some((key.to_string(), source.get(key)?.clone()))).collect(),
    );
    (safe["repoURL"], safe["targetRevision"]) = (json!(local), json!("HEAD"));
    if source["chart"].is_string() {
        safe["path"] = source["chart"].clone();
    }
    Ok(safe)
}
