//! Logs what every spec renders at every commit, before the event that needs it.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_argocd::ApplicationSpec;
use rollcheck_core::history::{Application, Event};
use rollcheck_core::trace::{Commit, CommitNumber, Commits};

use super::{Error, Journal, Renderer};

/// The repo server shares one checkout among the requests for a commit that reach it together.
const AT_ONCE: usize = 32;

/// Keep this locked until the new commit or spec is in the history, or some spec could miss some commit.
pub struct Renderings {
    pub(super) renderer: Arc<Renderer>,
    pub(super) journal: Arc<Journal>,
    pub(super) commits: Commits,
    /// The newest spec of each application, by name.
    specs: BTreeMap<String, Spec>,
}

/// An Application's view, with the whole of its `spec`, which the history must not hold.
pub type Spec = (Application, ApplicationSpec);

impl Renderings {
    pub fn new(renderer: Arc<Renderer>, journal: Arc<Journal>) -> Self {
        let commits = journal.state().trace.repository.commits.clone();
        Self { renderer, journal, commits, specs: BTreeMap::new() }
    }

    pub async fn add_commit(&mut self, commit: Commit) -> Result<(), Error> {
        self.commits.push(commit);
        let exists =
            |name: &String| self.journal.state().trace.applications.get(name).is_some_and(|app| app.exists);
        self.specs.retain(|name, _| exists(name));
        self.log(self.specs.values().collect(), self.commits.head()).await
    }

    /// Renders at older commits too, since Argo CD may not have heard of the newest.
    pub async fn add_specs(&mut self, specs: Vec<Spec>) -> Result<(), Error> {
        for known in 1..=self.commits.head() {
            self.log(specs.iter().collect(), known).await?;
        }
        self.specs.extend(specs.into_iter().map(|spec| (spec.0.name.clone(), spec)));
        Ok(())
    }

    async fn log(&self, specs: Vec<&Spec>, until: CommitNumber) -> Result<(), Error> {
        let asked: Vec<_> = specs
            .into_iter()
            .map(|(view, spec)| self.renderer.render(view, spec, &self.commits, until))
            .collect();
        let renderings: Vec<_> = stream::iter(asked).buffered(AT_ONCE).try_collect().await?;
        renderings.into_iter().for_each(|rendering| self.journal.log(Event::Rendered(rendering)));
        Ok(())
    }
}
