//! What one application could read, over all of its sources, and which of that a change has touched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rollcheck_argocd::repository::identity;
use rollcheck_argocd::{Application, Source};

use super::{Reach, Remote, Snapshot};

#[derive(Debug, Clone, Default)]
pub struct Reads {
    /// Each with its repository's directory.
    pub reaches: Vec<(PathBuf, Reach)>,
    /// What it could read, and differs between the two revisions.
    pub inputs: BTreeSet<String>,
    /// A branch, tag or commit that a source names, and that the files at hand are not.
    pub elsewhere: Option<String>,
    /// Whether it follows another branch, and would read files that differ if they were merged there.
    pub is_passed_by: bool,
    /// What it takes from other hosts.
    pub remotes: BTreeSet<Remote>,
    pub may_be_parent: bool,
}

/// Whether it looks like a tag or a commit, and not like a branch.
fn is_pinned(revision: &str) -> bool {
    revision.trim_start_matches('v').starts_with(|letter: char| letter.is_ascii_digit())
        || revision.len() >= 7 && revision.chars().all(|letter| letter.is_ascii_hexdigit())
}

/// A working tree may be a fork or a mirror, whose remotes do not have the URL that its applications name.
fn may_be(snapshot: &Snapshot, source: &Source, all: &[Source]) -> bool {
    let lends = |prefix: String| {
        let mut lent = all
            .iter()
            .flat_map(Source::helm_files)
            .filter_map(|file| file.strip_prefix(&prefix)?.strip_prefix('/'));
        snapshot.urls.is_empty() || lent.any(|file| snapshot.has(file) || snapshot.differing.contains(file))
    };
    let name = |url: &str| identity(url).rsplit('/').next().map(str::to_owned);
    source.chart().is_none()
        && (source.repo_url().contains("{{")
            || source.path().is_some_and(|path| {
                path.contains(char::is_alphanumeric) && snapshot.has(&super::join("", path))
            })
            || source.reference().is_some_and(lends)
            || snapshot.urls.iter().any(|url| name(url) == name(source.repo_url())))
}

impl Reads {
    pub fn of(application: &Application, snapshots: &[Snapshot], can_fetch: bool) -> Self {
        let (mut reads, sources) = (Self::default(), application.spec.written_sources());
        for source in sources {
            reads.may_be_parent |= source.0.to_string().contains("argoproj.io/v1alpha1");
            let own = snapshots.iter().find(|snapshot| snapshot.stands_for(source.repo_url()));
            let revision = source.target_revision();
            let follows = |snapshot: &Snapshot| {
                snapshot.follows(revision) || source.chart().is_some() || revision.contains("{{")
            };
            match own {
                Some(own) if follows(own) => {}
                Some(own) if own.is_given || !can_fetch => reads.elsewhere = Some(revision.to_owned()),
                _ => reads.take(&Remote::of_source(source), can_fetch),
            }
            let likely = || {
                snapshots
                    .iter()
                    .find(|snapshot| !snapshot.differing.is_empty() && may_be(snapshot, source, sources))
            };
            let Some(snapshot) = own.or_else(likely) else { continue };
            let reach = Reach::of(snapshot, source, sources, &application.generate_paths());
            reach.remotes().for_each(|remote| reads.take(remote, can_fetch));
            reads.add(snapshot, reach, follows(snapshot), is_pinned(revision));
        }
        reads
    }

    fn take(&mut self, remote: &Remote, can_fetch: bool) {
        self.may_be_parent |= match remote {
            Remote::Chart { name, .. } => name.contains("argo") || name.contains("app"),
            _ => can_fetch,
        };
        self.remotes.insert(remote.clone());
    }

    pub fn add(&mut self, snapshot: &Snapshot, reach: Reach, is_followed: bool, is_pinned: bool) {
        let submodules = snapshot.listing.hollow.keys().filter(|path| reach.touches(path));
        let mut differing = reach.among(&snapshot.differing);
        differing.extend(submodules.filter(|path| snapshot.differing.contains(*path)));
        if is_followed {
            self.inputs.extend(differing.into_iter().cloned());
        } else {
            self.is_passed_by |= !is_pinned && !differing.is_empty();
        }
        self.may_be_parent |= !reach.among(snapshot.of_argocd()).is_empty();
        self.reaches.push((snapshot.dir.clone(), reach));
    }

    fn any(&self, path: &Path, test: impl Fn(&Reach, &str) -> bool) -> bool {
        self.reaches.iter().any(|(dir, reach)| {
            path.strip_prefix(dir).ok().and_then(Path::to_str).is_some_and(|path| test(reach, path))
        })
    }

    /// `path` is absolute.
    pub fn covers(&self, path: &Path) -> bool {
        self.any(path, Reach::covers)
    }

    /// Whether it renders this directory, or a kustomization of its own lists this file.
    pub fn names(&self, path: &Path) -> bool {
        self.any(path, |reach, path| reach.named.contains(path))
    }

    /// Each reach with its repository.
    pub fn within<'a>(
        &'a self,
        snapshots: &'a [Snapshot],
    ) -> impl Iterator<Item = (&'a Snapshot, &'a Reach)> {
        let find = |dir: &PathBuf| snapshots.iter().find(|snapshot| snapshot.dir == *dir);
        self.reaches.iter().filter_map(move |(dir, reach)| Some((find(dir)?, reach)))
    }
}
