//! Files in the cache that name something running. Each is locked for as long as its owner lives.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Dropping it removes the file; an owner that is killed leaves the file, unlocked.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

#[derive(Debug)]
pub struct Found {
    pub path: PathBuf,
    pub name: String,
    pub contents: String,
}

impl Claim {
    pub fn stake(dir: &Path, name: &str, contents: &str) -> io::Result<Self> {
        fs::create_dir_all(dir)?;
        // Locked and written before it gets its name, so that it is never seen abandoned or empty.
        let mut draft = tempfile::NamedTempFile::with_prefix_in(".", dir)?;
        draft.as_file().lock()?;
        draft.write_all(contents.as_bytes())?;
        let path = dir.join(name);
        Ok(Self { _lock: draft.persist(&path)?, path })
    }

    /// Leaves the file, as a killed owner would, for a later run to act on.
    pub fn abandon(&mut self) {
        self.path.clear();
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Found {
    pub fn has_owner(&self) -> bool {
        File::open(&self.path).is_ok_and(|file| file.try_lock_shared().is_err())
    }
}

pub fn survey(dir: &Path) -> Vec<Found> {
    let read = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        Some(Found { contents: fs::read_to_string(entry.path()).ok()?, path: entry.path(), name })
    };
    fs::read_dir(dir).into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_has_an_owner_only_while_it_is_held() {
        let dir = tempfile::tempdir().unwrap();
        let claim = Claim::stake(dir.path(), "held", "words").unwrap();
        fs::write(dir.path().join("abandoned"), "").unwrap();
        let owned: Vec<_> = survey(dir.path()).into_iter().filter(Found::has_owner).collect();
        assert_eq!(
            owned.iter().map(|found| (&*found.name, &*found.contents)).collect::<Vec<_>>(),
            [("held", "words")]
        );
        drop(claim);
        assert_eq!(survey(dir.path()).iter().map(|found| &found.name).collect::<Vec<_>>(), ["abandoned"]);
    }
}
