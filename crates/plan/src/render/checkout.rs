//! A user's directory as a repository that the local Argo CD can read.

use std::path::{Path, PathBuf};

use super::{Repositories, identity};
use rollcheck_cluster::git::Git;
use rollcheck_cluster::worktree::Worktree;

use crate::Error;

#[derive(Debug, Clone)]
pub struct Checkout {
    pub url: String,
    pub dir: PathBuf,
}

impl Checkout {
    /// Whether it seems to hold only the files that a git generator reads: it is no repository, and has no manifest.
    pub fn is_partial(&self) -> bool {
        let deploys = |file: &PathBuf| {
            file.ends_with("Chart.yaml")
                || file.file_stem().is_some_and(|stem| stem == "kustomization")
                || crate::input::files::read(file).is_ok_and(|(_, text)| text.contains("apiVersion"))
        };
        !self.dir.join(".git").exists()
            && rollcheck_scenario::text::files_under(&self.dir, &["yaml", "yml", "json", "jsonnet"])
                .is_ok_and(|files| !files.iter().any(deploys))
    }
}

impl std::str::FromStr for Checkout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (url, dir) =
            text.split_once('=').filter(|(url, _)| !identity(url).is_empty()).ok_or("write URL=DIR")?;
        // No shell expands `~` after this `=`.
        let home = dir.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let dir = home.unwrap_or_else(|| dir.into());
        let found = dir.canonicalize().ok().filter(|dir| dir.is_dir());

        Ok(Self {
            url: rollcheck_argocd::without_login(url),
            dir: found.ok_or(format!("{} is no directory", dir.display()))?,
        })
    }
}

/// Adds the working trees around `paths`, each for the URLs of its remotes. What the user gave comes first.
pub fn with_remotes(given: &[Checkout], paths: &[PathBuf]) -> Vec<Checkout> {
    let mut trees = Vec::from_iter(
        paths.iter().filter_map(|path| Worktree::around(if path == "-" { Path::new(".") } else { path })),
    );
    trees.dedup();
    let found = trees.iter().flat_map(|tree| {
        tree.remote_urls()
            .into_iter()
            .map(|url| Checkout { url: rollcheck_argocd::without_login(url), dir: tree.top.clone() })
    });
    given.iter().cloned().chain(found.filter(|checkout| !identity(&checkout.url).is_empty())).collect()
}

/// `base` is the URL of `home`.
pub async fn copy_all(checkouts: &[Checkout], home: &Path, base: String) -> Result<Repositories, Error> {
    let mut repositories = Repositories { base, ..Repositories::default() };
    let mut copies = std::collections::HashMap::<&Path, PathBuf>::new();
    for checkout in checkouts {
        let identity = identity(&checkout.url);
        let copy = home.join(format!("{identity}.git"));
        let unwritable = |cause| Error::Unwritable(copy.clone(), cause);
        if repositories.identities.insert(identity) {
            std::fs::create_dir_all(copy.parent().unwrap_or(home)).map_err(unwritable)?;
            // A working tree may have several remotes, and is copied once.
            match copies.get(&*checkout.dir) {
                Some(first) => std::os::unix::fs::symlink(first, &copy).map_err(unwritable)?,
                None => {
                    Git::init(&copy).await?.snapshot(&checkout.dir).await?;
                    copies.insert(&checkout.dir, copy.clone());
                }
            }
        }
        // A generator's templated URL is appended to `base` unchanged, so the user's spelling needs a link to the copy.
        let spelt = checkout.url.trim_end_matches('/').trim_end_matches(".git");
        let alias = home.join(format!("{}.git", spelt.trim_start_matches('/')));
        if !spelt.contains("..") && !alias.exists() {
            std::fs::create_dir_all(alias.parent().unwrap_or(home)).map_err(unwritable)?;
            std::os::unix::fs::symlink(&copy, &alias).map_err(unwritable)?;
        }
    }
    Ok(repositories)
}
