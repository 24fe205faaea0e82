//! Makes a copy of what a source reads, with its remote dependencies and bases put where Helm and Kustomize look.

use std::fs;
use std::path::Path;

use super::{FILE, Fetcher, digest, listed, unwritable};
use crate::Contents;
use crate::repository::{Need, Reach, Remote, Snapshot, join};

/// How many remote bases, or links to directories, may lie within each other.
const DEEPEST: usize = 8;

impl Fetcher {
    /// With `is_trusted`, the hosts that remote bases name in turn may be contacted.
    pub async fn vendor(
        &self,
        from: &Snapshot,
        reach: &Reach,
        is_trusted: bool,
    ) -> Result<Snapshot, Contents> {
        let dir = tempfile::tempdir_in(&self.scratch).map_err(unwritable)?.keep();
        self.fill(&dir, from, reach, is_trusted, 0).await?;
        listed(dir)
    }

    /// The copy has no links, so nothing that is written into it can land elsewhere.
    async fn fill(
        &self,
        to: &Path,
        from: &Snapshot,
        reach: &Reach,
        is_trusted: bool,
        depth: usize,
    ) -> Result<(), Contents> {
        if depth > DEEPEST {
            return Err(Contents::Broken(format!("its remote bases are nested more than {DEEPEST} deep")));
        }
        for path in &reach.paths {
            copy(from, path, &to.join(path), 0).map_err(unwritable)?;
        }
        let mut rewrites = Vec::new();
        for need in &reach.needs {
            need.remote().filter(|_| is_trusted).inspect(|remote| self.trust(remote));
            match need {
                Need::Chart { remote, into } => {
                    copy(&*self.get(remote).await?, "", &to.join(into), 0).map_err(unwritable)?;
                }
                Need::LocalChart { path, into } => {
                    copy(&listed(to.to_owned())?, path, &to.join(into), 0).map_err(unwritable)?;
                }
                Need::Base { remote, path, file, written } => {
                    let (dir, name) = (join(file, ".."), format!("fetched-{}", digest(written)));
                    let to_root = "../".repeat(dir.split_terminator('/').count());
                    let own = from.own_path(remote, path);
                    let local = if let Remote::File { .. } = remote {
                        // Kustomize reads no single file from outside its directory.
                        let target = to.join(&dir).join(&name);
                        let copied = match own {
                            Some(own) => copy(from, &own, &target, 0),
                            None => copy(&*self.get(remote).await?, FILE, &target, 0),
                        };
                        copied.map(|()| name).map_err(unwritable)?
                    } else if let Some(own) = own {
                        format!("{to_root}{own}")
                    } else {
                        let (base, path) = (self.get(remote).await?, join("", path));
                        let inner = Reach::of_directory(&base, &path);
                        Box::pin(self.fill(&to.join(&name), &base, &inner, is_trusted, depth + 1)).await?;
                        format!("{to_root}{name}/{path}")
                    };
                    rewrites.push((to.join(file), written, local));
                }
            }
        }
        // One address may begin with another.
        rewrites.sort_by_key(|(_, written, _)| std::cmp::Reverse(written.len()));
        let rewrite = |(file, written, local): &(_, &String, String)| {
            fs::write::<&std::path::PathBuf, _>(file, fs::read_to_string(file)?.replace(*written, local))
        };
        rewrites.iter().try_for_each(rewrite).map_err(unwritable)
    }
}

/// Copies a file or a directory. A link gives way to what it leads to, if that is within the repository.
fn copy(from: &Snapshot, path: &str, to: &Path, depth: usize) -> std::io::Result<()> {
    for file in from.files_in(path).filter(|_| depth <= DEEPEST) {
        let rest = file[path.len()..].trim_start_matches('/');
        let target = if rest.is_empty() { to.to_owned() } else { to.join(rest) };
        match from.real(file) {
            Some(real) if real == *file => {
                fs::create_dir_all(target.with_file_name(""))?;
                fs::copy(from.dir.join(file), target)?;
            }
            // A link to a directory around itself has no end.
            Some(real) if !Path::new(file).starts_with(&real) => copy(from, &real, &target, depth + 1)?,
            _ => {}
        }
    }
    Ok(())
}
