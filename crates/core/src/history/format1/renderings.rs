//! Estimates the renderings that format 1 lacks, from Argo CD's comparisons where possible and else from file paths.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Records;
use super::files::Tree;
use crate::history::{Application, Event, Header, Rendering, SyncStatus};

/// An application's name, and the digest of its sources.
type Spec = (String, String);

pub struct Estimator {
    header: Header,
    /// Each commit's SHA, with the files after it.
    commits: Vec<(String, Tree)>,
    /// For each spec, whether each commit changes what it renders.
    touches: HashMap<Spec, Vec<bool>>,
    /// The kind and short name of every object that a file declares or a watch saw.
    declared: HashSet<(String, String)>,
}

impl Estimator {
    pub fn new(header: &Header, records: &Records) -> Self {
        let (commits, touches, declared) = Default::default();
        let mut estimator = Self { header: header.clone(), commits, touches, declared };
        let (mut views, empty) = (Vec::new(), Tree::default());
        for (_, record) in records {
            match &record.event {
                Event::Commit { sha, files, removed, .. } => {
                    let tree =
                        estimator.commits.last().map_or(&empty, |(_, tree)| tree).commit(files, removed);
                    tree.manifests_under("")
                        .for_each(|manifest| estimator.declare(&manifest.kind, &manifest.name));
                    estimator.commits.push((sha.clone(), tree));
                }
                Event::Object(object) => estimator.declare(object.key.kind(), object.key.name()),
                Event::Application(view) => views.push(&**view),
                _ => {}
            }
        }
        estimator.guess_by_paths(&views);
        estimator.correct_by_comparisons(&views);
        estimator
    }

    fn declare(&mut self, kind: &str, name: &str) {
        self.declared.insert((kind.to_owned(), self.header.short(name).to_owned()));
    }

    pub fn is_declared(&self, kind: &str, name: &str) -> bool {
        self.declared.contains(&(kind.to_owned(), self.header.short(name).to_owned()))
    }

    /// One rendering for each commit of the run, including commits that come after `view`.
    pub fn renderings<'a>(&'a self, view: &'a Application) -> impl Iterator<Item = Rendering> {
        let (touches, mut version) = (self.touches.get(&spec(view)).into_iter().flatten(), 0);
        self.commits.iter().zip(touches).map(move |((sha, tree), is_touched)| {
            version += usize::from(*is_touched);
            let roots = tree.roots(view.sources.iter().flat_map(|source| source.paths.clone()).collect());
            Rendering {
                application: view.name.clone(),
                spec: view.spec.clone(),
                namespace: view.namespace.clone(),
                commit: sha.clone(),
                digest: format!("{}-{version}", view.spec),
                failed: false,
                objects: roots.iter().flat_map(|root| tree.manifests_under(root)).collect(),
            }
        })
    }

    /// A file under no application's path may be a shared library, so assume that it touches every application.
    fn guess_by_paths(&mut self, views: &[&Application]) {
        let specs: HashMap<Spec, &Application> = views.iter().map(|view| (spec(view), *view)).collect();
        for (_, tree) in &self.commits {
            let altered = |view: &Application, only_following: bool| {
                let sources =
                    view.sources.iter().filter(|source| !only_following || source.follows(&self.header.repo));
                let roots = tree.roots(sources.flat_map(|source| source.paths.clone()).collect());
                BTreeSet::from_iter(roots.iter().flat_map(|root| tree.altered_under(root)).cloned())
            };
            let claimed: BTreeSet<String> = specs.values().flat_map(|view| altered(view, false)).collect();
            let has_library = claimed.len() < tree.altered.len();
            for (spec, view) in &specs {
                let follows = view.sources.iter().any(|source| source.follows(&self.header.repo));
                let is_touched = follows && (has_library || !altered(view, true).is_empty());
                self.touches.entry(spec.clone()).or_default().push(is_touched);
            }
        }
    }

    /// If an idle, Synced application is compared with a newer commit, the answer shows whether that touched it.
    fn correct_by_comparisons(&mut self, views: &[&Application]) {
        let numbers: HashMap<&String, usize> = self.commits.iter().map(|(sha, _)| sha).zip(0..).collect();
        let compared = |view: &Application| {
            let read = view.sources.iter().zip(&view.compared.commits);
            let following = read.filter(|(source, _)| source.follows(&self.header.repo));
            following
                .filter_map(|(_, sha)| numbers.get(sha).copied())
                .min()
                .filter(|_| view.compared.spec == view.spec)
        };
        let mut latest: HashMap<&String, &Application> = HashMap::new();
        for view in views {
            let Some(before) = latest.insert(&view.name, view) else { continue };
            let was_at_rest =
                before.sync == SyncStatus::Synced && before.operation.is_none() && before.spec == view.spec;
            let Some((old, new)) = compared(before).zip(compared(view)).filter(|_| was_at_rest) else {
                continue;
            };
            let Some(between) = self.touches.get_mut(&spec(view)).and_then(|all| all.get_mut(old + 1..=new))
            else {
                continue;
            };
            if view.sync == SyncStatus::Synced {
                between.fill(false);
            } else if !between.contains(&true) {
                between.last_mut().into_iter().for_each(|newest| *newest = true);
            }
        }
    }
}

fn spec(view: &Application) -> Spec {
    (view.name.clone(), view.spec.clone())
}
