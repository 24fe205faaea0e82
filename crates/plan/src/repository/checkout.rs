//! Which directories stand for which repositories.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rollcheck_argocd::repository::identity;
use rollcheck_argocd::without_login;
use rollcheck_cluster::worktree::{Listing, Worktree};

use super::Snapshot;
use crate::Error;

#[derive(Debug, Clone)]
pub struct Checkout {
    pub url: String,
    pub dir: PathBuf,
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
        Ok(Self { url: without_login(url), dir: found.ok_or(format!("{} is no directory", dir.display()))? })
    }
}

/// One for each directory: those given, then the working trees around `paths`, then any other directory among those.
pub fn snapshots(given: &[Checkout], paths: &[PathBuf]) -> Result<Vec<Snapshot>, Error> {
    let (mut all, mut taken) = (Vec::<Snapshot>::new(), HashSet::new());
    let mut add = |all: &mut Vec<Snapshot>, dir: &Path, mut urls: Vec<String>| {
        urls.retain(|url| !identity(url).is_empty());
        let new = HashSet::<String>::from_iter(urls.iter().map(|url| identity(url)));
        let index = all.iter().position(|snapshot| snapshot.dir == dir).unwrap_or(all.len());
        if index == all.len() {
            let listing = Listing::of(dir).ok_or_else(|| Error::Unlisted(dir.to_owned()))?;
            all.push(Snapshot::new(dir.to_owned(), listing));
            all[index].branches.extend(Worktree::around(dir).and_then(|tree| tree.branch_of("HEAD")));
        }
        // A repository has one directory, and may be spelt in several ways.
        let is_free = |url: &String| !taken.contains(&identity(url)) || all[index].stands_for(url);
        let free = Vec::from_iter(urls.into_iter().filter(is_free));
        all[index].urls.extend(free);
        taken.extend(new);
        Ok::<_, Error>(index)
    };
    for checkout in given {
        let index = add(&mut all, &checkout.dir, vec![checkout.url.clone()])?;
        all[index].is_given = true;
    }
    for path in paths.iter().map(|path| if path == "-" { Path::new(".") } else { path }) {
        if let Some(tree) = Worktree::around(path) {
            add(&mut all, &tree.top, tree.remote_urls().iter().map(without_login).collect())?;
        }
    }
    for dir in paths.iter().filter_map(|path| path.canonicalize().ok()).filter(|path| path.is_dir()) {
        if !all.iter().any(|snapshot| snapshot.relative(&dir).is_some_and(|path| snapshot.has(&path))) {
            add(&mut all, &dir, Vec::new())?;
        }
    }
    for (index, snapshot) in all.iter_mut().enumerate() {
        snapshot.address = snapshot.urls.first().cloned().unwrap_or(format!("unnamed.invalid/{index}"));
    }
    Ok(all)
}
