//! What Argo CD renders for each application at each of the run's commits.

use std::collections::HashMap;
use std::sync::Arc;

use super::{CommitNumber, Commits};
use crate::history::{Application, Key, Manifest, Marks, Rendering};

/// What one spec renders at one commit.
#[derive(Debug, Default)]
pub struct Output {
    pub digest: String,
    pub failed: bool,
    /// Keyed by the object's name.
    manifests: HashMap<String, Vec<Manifest>>,
}

impl Output {
    pub fn declares(&self, key: &Key) -> Option<&Manifest> {
        self.manifests.get(key.name())?.iter().find(|manifest| manifest.makes(key))
    }

    pub fn marks_of(&self, key: &Key) -> Option<&Marks> {
        Some(&self.declares(key)?.marks)
    }

    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.manifests.values().flatten()
    }
}

/// All that was ever rendered for one application.
#[derive(Debug, Default)]
struct Outputs {
    /// By the digest of the sources, the destination's namespace, and the commit's SHA.
    by_input: HashMap<[String; 3], Arc<Output>>,
    /// Every object that was ever rendered, without duplicates.
    union: Output,
}

#[derive(Debug, Default)]
pub struct Repository {
    pub commits: Commits,
    outputs: HashMap<String, Outputs>,
}

impl Repository {
    pub fn new(url: &str) -> Self {
        Self { commits: Commits::new(url), ..Self::default() }
    }

    pub fn note(&mut self, rendering: &Rendering) {
        let Rendering { application, spec, namespace, commit, digest, failed, objects } = rendering;
        let outputs = self.outputs.entry(application.clone()).or_default();
        let mut output = Output { digest: digest.clone(), failed: *failed, manifests: HashMap::new() };
        for object in objects {
            output.manifests.entry(object.name.clone()).or_default().push(object.clone());
            let namesakes = outputs.union.manifests.entry(object.name.clone()).or_default();
            if !namesakes
                .iter()
                .any(|namesake| namesake.kind == object.kind && namesake.namespace == object.namespace)
            {
                namesakes.push(object.clone());
            }
        }
        outputs.by_input.insert([spec, namespace, commit].map(String::clone), Arc::new(output));
    }

    pub fn head(&self) -> CommitNumber {
        self.commits.head()
    }

    pub fn name(&self, number: CommitNumber) -> Option<&str> {
        Some(&self.commits.get(number)?.name)
    }

    /// Commit 0 means that the sources are in other repositories. They render the same at any commit, so use the first.
    pub fn output(&self, view: &Application, commit: CommitNumber) -> Option<&Arc<Output>> {
        let sha = &self.commits.get(commit.max(1))?.sha;
        self.outputs.get(&view.name)?.by_input.get(&[&view.spec, &view.namespace, sha].map(String::clone))
    }

    pub fn digest(&self, view: &Application, commit: CommitNumber) -> &str {
        self.output(view, commit).map_or("", |output| &output.digest)
    }

    /// The newest commit that altered what `view` renders, or 0 if none after the first did.
    pub fn last_touch(&self, view: &Application) -> CommitNumber {
        let alters = |commit: &CommitNumber| self.digest(view, *commit) != self.digest(view, commit - 1);
        (2..=self.head()).rfind(alters).unwrap_or(0)
    }

    /// Whether the application renders this object at some other commit or spec, but not in `output`.
    pub fn has_dropped(&self, application: &str, output: Option<&Output>, key: &Key) -> bool {
        output.is_some_and(|output| !output.failed && output.declares(key).is_none())
            && self.outputs.get(application).is_some_and(|outputs| outputs.union.declares(key).is_some())
    }

    pub fn ever_rendered(&self, application: &str) -> impl Iterator<Item = &Manifest> {
        self.outputs.get(application).into_iter().flat_map(|outputs| outputs.union.manifests())
    }
}
