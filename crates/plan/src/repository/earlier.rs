//! The working tree at the revision that `--since` names, and what differs from it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rollcheck_argocd::text;
use rollcheck_cluster::worktree::{Listing, Worktree};

use super::snapshot::under;
use super::{Reach, Snapshot, join, lfs};
use crate::Error;

/// In a check of a pull request, GitHub and GitLab name its target branch in these.
const TARGETS: [&str; 2] = ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"];
/// What says which charts `helm dependency build` leaves.
const DEPENDENCIES: [&str; 4] = ["Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"];

pub struct Earlier {
    top: PathBuf,
    old: PathBuf,
    listing: Listing,
    branches: Vec<String>,
    /// The revision that was asked for, if it has gone on since the branch left it. The export is then of that point.
    pub ahead: Option<String>,
    _scratch: tempfile::TempDir,
}

impl Earlier {
    pub fn export(tree: &Worktree, revision: &str) -> Result<Self, Error> {
        if tree.is_sparse() {
            return Err(Error::Sparse);
        }
        let unwritable = |cause| Error::Unwritable(std::env::temp_dir(), cause);
        let scratch = tempfile::tempdir().map_err(unwritable)?;
        let old = scratch.path().canonicalize().map_err(unwritable)?;
        let fork = tree.fork_point(revision);
        let listing = tree
            .export(fork.as_deref().unwrap_or(revision), &old)
            .ok_or_else(|| Error::NoRevision(revision.to_owned()))?;
        let of_ci =
            TARGETS.iter().filter_map(|name| std::env::var(name).ok()).filter(|name| !name.is_empty());
        let own = tree.branch_of("HEAD");
        let named = tree.branch_of(revision).filter(|branch| own.as_ref() != Some(branch));
        let mut branches = Vec::from_iter(of_ci.chain(named));
        // Nothing says where this is to be merged, so it may be into any branch that it starts from.
        if branches.is_empty() && !own.is_some_and(|own| Snapshot::default().follows(&own)) {
            branches = tree.branches_at(revision);
        }
        Ok(Self {
            top: tree.top.clone(),
            old,
            listing,
            branches,
            ahead: fork.map(|_| revision.to_owned()),
            _scratch: scratch,
        })
    }

    /// `None` for a path that did not exist then. One outside the working tree is taken as it is now.
    pub fn then(&self, path: &Path) -> Option<PathBuf> {
        let absolute = path.canonicalize().ok()?;
        let moved = absolute.strip_prefix(&self.top).map_or(path.to_owned(), |inner| self.old.join(inner));
        moved.exists().then_some(moved)
    }

    /// Names a file of the export as the user knows it.
    pub fn restore(&self, file: &mut String) {
        if let Ok(inner) = Path::new(file).strip_prefix(&self.old) {
            *file = super::shown(&self.top.join(inner));
        }
    }

    /// The same directory then. Each of the two learns what differs.
    pub fn twin(&self, now: &mut Snapshot) -> Snapshot {
        let within = now.dir.strip_prefix(&self.top).ok().and_then(Path::to_str).map(str::to_owned);
        // Git holds nothing of another repository that lies within this one, or of a directory that it ignores.
        let within = within.filter(|dir| dir.is_empty() || under(&self.listing.files, dir).next().is_some());
        let mut then = match within {
            None => Snapshot::new(now.dir.clone(), now.listing.clone()),
            Some(dir) => {
                let inner =
                    |path: &String| Some(Path::new(path).strip_prefix(&dir).ok()?.to_str()?.to_owned());
                let hollow = self.listing.hollow.iter();
                let listing = Listing {
                    files: self.listing.files.iter().filter_map(inner).collect(),
                    hollow: hollow
                        .filter_map(|(path, commit)| Some((inner(path)?, commit.clone())))
                        .collect(),
                    built: BTreeSet::new(),
                };
                let mut then = Snapshot::new(self.old.join(&dir), listing);
                now.branches.extend(self.branches.iter().cloned());
                now.differing = differing(&then, now);
                now.listing.built =
                    now.listing.built.iter().filter(|packed| !is_stale(now, packed)).cloned().collect();
                lend_built_charts(now, &mut then);
                then
            }
        };
        (then.urls, then.address, then.is_given) = (now.urls.clone(), now.address.clone(), now.is_given);
        (then.branches, then.differing) = (now.branches.clone(), now.differing.clone());
        then
    }
}

fn differing(then: &Snapshot, now: &Snapshot) -> BTreeSet<String> {
    let (old, new) = (&then.listing, &now.listing);
    let is_same = |path: &String| {
        let (old, new) = (then.dir.join(path), now.dir.join(path));
        if old.is_symlink() || new.is_symlink() {
            return old.read_link().ok() == new.read_link().ok();
        }
        let (Ok(before), Ok(after)) = (fs::read(&old), fs::read(&new)) else { return false };
        // An export has LFS's pointers, where the working tree has their files.
        before == after || lfs::stands_for(&old, &after) && fs::write(&old, &after).is_ok()
    };
    let changed = old.files.intersection(&new.files).filter(|path| !is_same(path));
    let submodules = old.hollow.keys().chain(new.hollow.keys());
    let moved = submodules.filter(|path| old.hollow.get(*path) != new.hollow.get(*path));
    old.files.symmetric_difference(&new.files).chain(changed).chain(moved).cloned().collect()
}

/// Whether a chart was packed from a `file://` dependency that differs between the revisions.
fn is_stale(now: &Snapshot, packed: &str) -> bool {
    let dir = join(packed, "../..");
    let lists = DEPENDENCIES.iter().filter_map(|file| now.document(&join(&dir, file)));
    let dependencies = lists.flat_map(|list| list["dependencies"].as_array().cloned().unwrap_or_default());
    dependencies.into_iter().any(|dependency| {
        let path = dependency["repository"].as_str().and_then(|url| url.strip_prefix("file://"));
        packed.starts_with(&join(&dir, &format!("charts/{}-", text(&dependency["name"]))))
            && path.is_some_and(|path| {
                !Reach::of_directory(now, &join(&dir, path)).among(&now.differing).is_empty()
            })
    })
}

/// A chart whose dependencies have not changed renders with the same packed charts at both revisions.
fn lend_built_charts(now: &Snapshot, then: &mut Snapshot) {
    for packed in &now.listing.built {
        let (chart, copy) = (join(packed, "../.."), then.dir.join(packed));
        let is_same = !DEPENDENCIES.iter().any(|file| now.differing.contains(&join(&chart, file)));
        // A link in the export could lead the copy elsewhere.
        let is_linked = copy.ancestors().take_while(|dir| *dir != then.dir).any(Path::is_symlink);
        let lend = || {
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::copy(now.dir.join(packed), &copy)
        };
        if is_same && !is_linked && !copy.exists() && lend().is_ok() {
            then.listing.built.insert(packed.clone());
        }
    }
}
