//! One state of one repository's files. Paths are relative to its root, as Argo CD's are.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use memchr::memmem;
use rollcheck_argocd::repository::identity;
use rollcheck_cluster::worktree::Listing;
use serde_json::Value;

use super::{join, lfs};
use crate::input::files;

/// The working tree is always taken to be what will be merged into one of these.
const TRUNKS: [&str; 5] = ["", "HEAD", "main", "master", "trunk"];
const MANIFESTS: [&str; 6] = [".yaml", ".yml", ".json", ".tpl", ".jsonnet", ".libsonnet"];

#[derive(Debug, Default)]
pub struct Snapshot {
    pub dir: PathBuf,
    /// The URLs of the repository that it stands for.
    pub urls: Vec<String>,
    /// One of those or, if there are none, a made-up one.
    pub address: String,
    /// Whether `--checkout` named it, so that it stands for every revision.
    pub is_given: bool,
    pub listing: Listing,
    /// The further branches that it stands for.
    pub branches: Vec<String>,
    /// The files and submodules that are not the same in the other revision.
    pub differing: BTreeSet<String>,
    documents: RefCell<HashMap<String, Option<Rc<Value>>>>,
    links: OnceCell<Vec<(String, String)>>,
    pointers: OnceCell<BTreeSet<String>>,
    of_argocd: OnceCell<BTreeSet<String>>,
}

/// Those of `paths` that are `dir` or lie in it.
pub fn under<'a>(paths: &'a BTreeSet<String>, dir: &str) -> impl Iterator<Item = &'a String> + use<'a> {
    let prefix = if dir.is_empty() { String::new() } else { format!("{dir}/") };
    let inside = paths.range(prefix.clone()..).take_while(move |path| path.starts_with(&prefix));
    paths.get(dir).into_iter().chain(inside)
}

/// A path as the user would type it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    let short = path.strip_prefix(here).unwrap_or(path).display().to_string();
    if short.is_empty() { ".".to_owned() } else { short }
}

impl Snapshot {
    pub fn new(dir: PathBuf, listing: Listing) -> Self {
        Self { dir, listing, ..Self::default() }
    }

    pub fn stands_for(&self, url: &str) -> bool {
        let wanted = identity(url);
        self.urls.iter().chain([&self.address]).any(|own| !own.is_empty() && identity(own) == wanted)
    }

    /// Whether a source with this `targetRevision` reads these files.
    pub fn follows(&self, revision: &str) -> bool {
        let branch = revision.trim_start_matches("refs/heads/");
        TRUNKS.contains(&branch) || self.branches.iter().any(|own| own == branch)
    }

    pub fn relative(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(&self.dir).ok()?.to_str()?.to_owned())
    }

    pub fn files_in(&self, path: &str) -> impl Iterator<Item = &String> + use<'_> {
        under(&self.listing.files, path)
    }

    /// Whether it is a file, or a directory with one.
    pub fn has(&self, path: &str) -> bool {
        self.files_in(path).next().is_some()
    }

    /// Where a path leads through links. `None` if that is nowhere, or outside the repository.
    pub fn real(&self, path: &str) -> Option<String> {
        self.relative(&self.dir.join(path).canonicalize().ok()?)
    }

    pub fn text(&self, path: &str) -> Option<String> {
        let real = self.real(path).filter(|real| self.listing.files.contains(real))?;
        Some(files::read(&self.dir.join(real)).ok()?.1)
    }

    /// `None` if it is not there, or no YAML.
    pub fn document(&self, path: &str) -> Option<Rc<Value>> {
        let parse = || serde_yaml::from_str(&self.text(path)?).ok().map(Rc::new);
        self.documents.borrow_mut().entry(path.to_owned()).or_insert_with(parse).clone()
    }

    /// Each link with its target.
    pub fn links(&self) -> &[(String, String)] {
        let target = |path: &String| {
            let written = self.dir.join(path).read_link().ok()?;
            Some((path.clone(), join(&join(path, ".."), written.to_str()?)))
        };
        self.links.get_or_init(|| self.listing.files.iter().filter_map(target).collect())
    }

    /// The manifests and packed charts in whose place git LFS has left a pointer.
    pub fn pointers(&self) -> &BTreeSet<String> {
        let is_pointer = |path: &&String| {
            (is_manifest(path) || path.ends_with(".tgz")) && lfs::pointer(&self.dir.join(path)).is_some()
        };
        self.pointers.get_or_init(|| self.listing.files.iter().filter(is_pointer).cloned().collect())
    }

    /// The files that may give an Application, a set or a project.
    pub fn of_argocd(&self) -> &BTreeSet<String> {
        let names_a_kind = |text: &str| {
            let is_kind = |line: &str| line.contains("Application") || line.contains("AppProject");
            memmem::find(text.as_bytes(), b"argoproj.io/v1alpha1").is_some()
                && text.lines().any(|line| line.contains("kind") && is_kind(line))
        };
        let may_give = |path: &&String| {
            is_manifest(path) && self.text(path).is_some_and(|text| names_a_kind(&text))
                || path.ends_with(".tgz") && path.contains("argocd-apps")
        };
        self.of_argocd.get_or_init(|| self.listing.files.iter().filter(may_give).cloned().collect())
    }

    /// Whether it seems to hold only the files that a git generator reads: it is no repository, and has no manifest.
    pub fn is_partial(&self) -> bool {
        let deploys = |file: &String| {
            file.ends_with("Chart.yaml")
                || file.contains("kustomization.")
                || is_manifest(file) && self.text(file).is_some_and(|text| text.contains("apiVersion"))
        };
        self.is_given && !self.dir.join(".git").exists() && !self.listing.files.iter().any(deploys)
    }
}

pub fn is_manifest(path: &str) -> bool {
    MANIFESTS.iter().any(|ending| path.ends_with(ending))
}
