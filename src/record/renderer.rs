//! Has Argo CD render an application at a commit, and keeps digests in place of the objects.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use futures::future::try_join_all;
use rollcheck_argocd::ApplicationSpec;
use rollcheck_cluster::backend::{Cluster, request_context};
use rollcheck_core::history::{Application, Manifest, Rendering, Source};
use rollcheck_core::trace::{CommitNumber, Commits};
use serde_json::{Map, Value, json};
use tokio::sync::{OnceCell, RwLock};

use super::Error;

/// `None` for a source that does not render.
type Answer = Option<Vec<Manifest>>;

pub struct Renderer {
    cluster: Arc<dyn Cluster>,
    /// Keeps anyone from guessing a file or an object by its digest in the history.
    salt: RandomState,
    context: OnceCell<Value>,
    /// By the request's digest.
    answers: Mutex<HashMap<String, Arc<OnceCell<Answer>>>>,
    pub place: RwLock<Place>,
}

/// Where the run's repositories are. While git is away for Argo CD, they lie under names that only the harness uses.
#[derive(Default)]
pub struct Place {
    pub is_away: bool,
}

impl Place {
    /// Takes a repository's name or URL.
    pub fn of(&self, repository: &str) -> String {
        format!("{repository}{}", if self.is_away { ".away" } else { "" })
    }
}

impl Renderer {
    pub fn new(cluster: Arc<dyn Cluster>) -> Self {
        Self {
            cluster,
            salt: RandomState::new(),
            context: OnceCell::new(),
            answers: Mutex::default(),
            place: RwLock::default(),
        }
    }

    /// Where the repository of this name is now.
    pub async fn directory(&self, name: &str) -> PathBuf {
        self.cluster.facts().repositories.join(&self.place.read().await.of(name)).dir
    }

    pub fn digest(&self, text: &str) -> String {
        format!("{:016x}", self.salt.hash_one(text))
    }

    /// Renders as when `until` was the newest commit. `view` and `spec` must come from the same Application.
    pub async fn render(
        &self,
        view: &Application,
        spec: &ApplicationSpec,
        commits: &Commits,
        until: CommitNumber,
    ) -> Result<Rendering, Error> {
        let whole = spec.sources();
        let sources: Vec<_> = whole.iter().zip(&view.sources).collect();
        let revisions: Option<Vec<&str>> =
            sources.iter().map(|(_, outline)| revision(outline, commits, until)).collect();
        let place = self.place.read().await;
        let url = |source: &rollcheck_argocd::Source, outline| match commits.is_own(outline) {
            true => place.of(source.repo_url()),
            false => source.repo_url().to_owned(),
        };
        let (mut answers, mut elsewhere) = (Vec::new(), Vec::new());
        let mut references = Map::new();
        for ((source, outline), revision) in sources.iter().zip(revisions.iter().flatten()) {
            if let Some(name) = source.reference() {
                references.insert(
                    name,
                    json!({"repo": {"repo": url(source, outline)}, "targetRevision": revision}),
                );
            }
        }
        for ((source, outline), revision) in sources.iter().zip(revisions.iter().flatten()) {
            let reads_from_the_run =
                sources.iter().any(|(other, outline)| commits.is_own(outline) && source.reads_from(other));
            if !commits.is_own(outline) && !reads_from_the_run {
                // No commit of the run can change this source, so it is not rendered and its host is never contacted.
                elsewhere.push(self.digest(&source.0.to_string()));
            } else if sources.len() == 1 || source.path().or(source.chart()).is_some() {
                answers.push(self.ask(json!({
                    "repo": {"repo": url(source, outline)},
                    "revision": revision,
                    "appName": view.name,
                    "namespace": view.namespace,
                    "projectName": view.project,
                    "applicationSource": source,
                    "hasMultipleSources": spec.has_multiple_sources(),
                    "refSources": references,
                })));
            }
        }
        let rendered: Option<Vec<_>> = try_join_all(answers).await?.into_iter().collect();
        let rendered = rendered.filter(|_| revisions.is_some());
        let (failed, objects) = (rendered.is_none(), rendered.unwrap_or_default().concat());
        let mut digests: Vec<&str> =
            objects.iter().map(|object| &object.digest).chain(&elsewhere).map(String::as_str).collect();
        digests.sort_unstable();
        Ok(Rendering {
            application: view.name.clone(),
            spec: view.spec.clone(),
            namespace: view.namespace.clone(),
            commit: commits.get(until).map(|commit| commit.sha.clone()).unwrap_or_default(),
            digest: if failed { "failed".to_owned() } else { self.digest(&digests.concat()) },
            failed,
            objects,
        })
    }

    /// The request has no tracking label, so the repo server caches its answer apart from the application controller's.
    async fn ask(&self, mut request: Value) -> Result<Answer, Error> {
        let key = self.digest(&request.to_string());
        let answer =
            self.answers.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let asked = answer.get_or_try_init(async || {
            json_patch::merge(
                &mut request,
                self.context.get_or_try_init(|| request_context(self.cluster.as_ref())).await?,
            );
            let read = |text: String| Manifest::read(&serde_json::from_str(&text).ok()?, self.digest(&text));
            Ok(self
                .cluster
                .render(&request)
                .await?
                .ok()
                .map(|texts| texts.into_iter().filter_map(read).collect()))
        });
        asked.await.cloned()
    }
}

/// Resolves a branch or tag to its SHA. Given a name, the repo server would look up the branch, and so tell Argo CD of a
/// commit that is meant to go unannounced. `None` for one that does not exist yet.
fn revision<'a>(source: &'a Source, commits: &'a Commits, until: CommitNumber) -> Option<&'a str> {
    if !commits.is_own(source) {
        return Some(&source.target_revision);
    }
    Some(&commits.get(commits.resolve(source, until)?)?.sha)
}

#[cfg(test)]
mod tests;
