//! Has the repo server render applications, from one revision of the user's repositories.

use std::collections::BTreeSet;
use std::rc::Rc;

use futures::{StreamExt, TryStreamExt, stream};
use rollcheck_argocd::repository::{identity, without_query};
use rollcheck_argocd::{Declared, Message, Source, digest};
use serde_json::{Map, Value, json};

use super::obstacles::obstacle;
use super::{AT_ONCE, Renderer, Repositories};
use crate::contents::FETCH;
use crate::fetch::Fetcher;
use crate::once::Once;
use crate::repository::{Reach, Reads, Remote, Snapshot};
use crate::{Contents, Error, Input, Member, Settings};

/// The fields that decide how a source renders. `plugin` is left out, since it would run the user's commands.
const RENDERING: [&str; 5] = ["path", "ref", "helm", "kustomize", "directory"];
pub const BASE: &str = "base";
pub const HEAD: &str = "head";

/// What the two revisions share.
pub struct Workshop<'a, R> {
    pub renderer: &'a R,
    pub fetcher: Option<Fetcher>,
    pub quote: fn(&str) -> String,
    rendered: Once<Contents>,
    vendored: Once<Rc<Snapshot>>,
    /// The local URL of each copy that was fetched or vendored.
    published: Once<String>,
}

/// One revision.
pub struct Tree<'a, R> {
    pub workshop: &'a Workshop<'a, R>,
    pub side: &'static str,
    pub snapshots: &'a [Snapshot],
    pub repositories: Repositories,
    settings: Settings,
    /// What Helm is told of, beside the local cluster's own kinds.
    pub api_versions: BTreeSet<String>,
}

/// Why an application's objects are not known.
enum Stop {
    Lacks(Contents),
    Fails(Error),
}

impl From<Contents> for Stop {
    fn from(contents: Contents) -> Self {
        Self::Lacks(contents)
    }
}

impl<'a, R: Renderer> Workshop<'a, R> {
    pub fn new(renderer: &'a R, fetcher: Option<Fetcher>, quote: fn(&str) -> String) -> Self {
        let (rendered, vendored, published) = Default::default();
        Self { renderer, fetcher, quote, rendered, vendored, published }
    }

    pub async fn tree(
        &'a self,
        side: &'static str,
        snapshots: &'a [Snapshot],
        input: &Input,
    ) -> Result<Tree<'a, R>, Error> {
        let is_read = |snapshot: &&Snapshot| {
            !snapshot.urls.is_empty()
                || input.entries.iter().any(|entry| entry.dir.starts_with(&snapshot.dir))
        };
        let repositories =
            self.renderer.publish(side, &Vec::from_iter(snapshots.iter().filter(is_read))).await?;
        let api_versions = input.crds().iter().flat_map(Declared::served).collect();
        Ok(Tree {
            workshop: self,
            side,
            snapshots,
            repositories,
            settings: input.settings.clone(),
            api_versions,
        })
    }
}

impl<R: Renderer> Tree<'_, R> {
    /// Notes what the application could read, and leaves it unrendered.
    pub fn survey(&self, member: &mut Member) {
        let fetcher = self.workshop.fetcher.as_ref();
        member.reads = Reads::of(&member.app, self.snapshots, fetcher.is_some());
        member.contents = Contents::Skipped;
        if let Some(fetcher) = fetcher.filter(|_| self.side == BASE) {
            member.reads.remotes.iter().for_each(|remote| fetcher.trust(remote));
        }
    }

    /// All that bears on every application's rendering.
    pub fn conditions(&self) -> Value {
        json!([self.settings.kustomize_options(), self.settings.exclusions(), self.api_versions])
    }

    /// Renders those that have not been.
    pub async fn fill(&self, members: impl Iterator<Item = &mut Member>) -> Result<(), Error> {
        let conditions = digest([&self.conditions()]);
        let each = members.filter(|member| matches!(member.contents, Contents::Skipped)).map(|member| {
            // What reads nothing that differs is rendered once for both revisions.
            let side = if member.reads.inputs.is_empty() { "" } else { self.side };
            let key = json!([side, conditions, member.view.name, member.json["spec"]]).to_string();
            async move {
                member.contents = self.workshop.rendered.get(key, self.contents(member, false)).await?;
                Ok(())
            }
        });
        stream::iter(each).buffer_unordered(AT_ONCE).try_collect().await
    }

    /// With `is_fresh`, Argo CD does not answer from its cache.
    pub async fn contents(&self, member: &Member, is_fresh: bool) -> Result<Contents, Error> {
        match (Box::pin(self.objects(member, is_fresh)).await, &member.reads.elsewhere) {
            (Ok(objects), _) => Ok(Contents::Rendered(objects.into())),
            (Err(Stop::Fails(error)), _) => Err(error),
            (Err(Stop::Lacks(Contents::Broken(cause))), Some(revision)) => Ok(Contents::unknown(
                format!("it follows {revision:?}, and the checkout fails: {cause}"),
                FETCH,
            )),
            (Err(Stop::Lacks(contents)), _) => Ok(contents),
        }
    }

    async fn objects(&self, member: &Member, is_fresh: bool) -> Result<Vec<Declared>, Stop> {
        obstacle(member, self.snapshots).map_or(Ok(()), Err)?;
        let (spec, mut sources) = (&member.app.spec, Vec::new());
        for source in spec.written_sources() {
            sources.push(self.local(source, spec.written_sources()).await?);
        }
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
                "noCache": is_fresh,
                // Helm takes it for the release's name.
                "appName": member.view.name,
                "namespace": spec.destination.namespace,
                "projectName": spec.project,
                "applicationSource": source,
                "hasMultipleSources": spec.has_multiple_sources(),
                "refSources": Map::from_iter(sources.iter().filter_map(reference)),
                "kustomizeOptions": {"buildOptions": self.settings.kustomize_options()},
                "apiVersions": self.api_versions,
            });
            let texts = self.workshop.renderer.render(request).await.map_err(Stop::Fails)?;
            let texts = texts.map_err(|message| self.blame(member, &message))?;
            objects.extend(texts.iter().flat_map(|text| serde_json::from_str(text)).map(Declared::new));
        }
        self.settings.exclude(&mut objects);
        Ok(objects)
    }

    /// A failure is the source's own, unless the source names another host and the message is of that.
    fn blame(&self, member: &Member, message: &str) -> Contents {
        let safe = || (self.workshop.quote)(&message.replace(&format!("{}/", self.repositories.base), ""));
        let sources = member.app.spec.written_sources();
        let names_a_url = sources.iter().any(|source| {
            source.helm_files().any(|file| file.contains("://"))
                || source.0["kustomize"]["components"].to_string().contains("://")
        });
        let remote = member.reads.reaches.iter().find_map(|(_, reach)| reach.remotes().next());
        let is_partial = |(snapshot, _): (&Snapshot, _)| snapshot.is_partial();
        match remote.filter(|_| self.workshop.fetcher.is_none()) {
            Some(remote) if Message::NeedsNetwork.is_in(message) => {
                Contents::unknown(format!("Argo CD cannot render it offline: it needs {remote}"), FETCH)
            }
            _ if Message::NeedsPlugin.is_in(message)
                || names_a_url && Message::NeedsNetwork.is_in(message) =>
            {
                Contents::unknown(
                    format!("Argo CD cannot render it offline: {}", safe()),
                    "keep what it needs in the repository",
                )
            }
            _ if member.reads.within(self.snapshots).all(is_partial) && !member.reads.reaches.is_empty() => {
                let cause = "the checkout has no manifests, and is taken for a part of the repository";
                Contents::unknown(cause, "give the whole repository with --checkout URL=DIR")
            }
            _ => Contents::Broken(safe()),
        }
    }

    /// The same source, read from a copy on this machine.
    async fn local(&self, source: &Source, all: &[Source]) -> Result<Source, Stop> {
        let (url, fetcher) = (without_query(source.repo_url()), self.workshop.fetcher.as_ref());
        let mut safe = Value::Object(
            RENDERING.iter().filter_map(|key| Some((key.to_string(), source.0.get(key)?.clone()))).collect(),
        );
        let own = self.snapshots.iter().find(|snapshot| snapshot.stands_for(url)).filter(|own| {
            fetcher.is_none()
                || own.is_given
                || own.follows(source.target_revision())
                || source.chart().is_some()
        });
        let fetched = match (own, fetcher) {
            (Some(_), _) => None,
            (None, None) => return Err(Contents::unknown(format!("{url} has no --checkout"), FETCH).into()),
            (None, Some(fetcher)) => Some(fetcher.get(&Remote::of_source(source)).await?),
        };
        match Remote::of_source(source) {
            Remote::Chart { .. } if own.is_none() => safe["path"] = json!("."),
            _ => source.chart().into_iter().for_each(|chart| safe["path"] = json!(chart)),
        }
        let mut copy = fetched.clone();
        if let Some((fetcher, snapshot)) = fetcher.zip(own.or(fetched.as_deref())) {
            let reach = Reach::of(snapshot, &Source(safe.clone()), all, &[]);
            if reach.remotes().next().is_some() {
                let key = format!("{} {:?} {:?}", self.side, snapshot.dir, reach.paths);
                let vendor = async { fetcher.vendor(snapshot, &reach, self.side == BASE).await.map(Rc::new) };
                copy = Some(self.workshop.vendored.get(key, vendor).await?);
            }
        }
        safe["repoURL"] = match copy {
            None => json!(self.repositories.local(url)),
            Some(copy) => {
                let publish = async {
                    let published =
                        self.workshop.renderer.publish(&identity(&copy.address), &[&copy]).await?;
                    Ok(published.local(&copy.address).unwrap_or_default())
                };
                json!(self.workshop.published.get(copy.address.clone(), publish).await.map_err(Stop::Fails)?)
            }
        };
        safe["targetRevision"] = json!("HEAD");
        Ok(Source(safe))
    }
}
