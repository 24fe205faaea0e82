//! The directory of one result, which holds its history and its logs, and may hold the user's files too.

use std::fs;
use std::path::{Path, PathBuf};

use super::directory::{check_start, has_mark};
use super::files::log_names;
use super::{Error, HISTORY_FILE, Lock};

pub const SNAPSHOTS_FILE: &str = "snapshots.jsonl";

/// The files that a run writes beside a history.
fn companions(dir: &Path) -> impl Iterator<Item = PathBuf> {
    log_names().chain([SNAPSHOTS_FILE.to_owned()]).map(|name| dir.join(name))
}

fn is_history(start: &str) -> bool {
    has_mark(start, &[r#"{"format":"#]) && has_mark(start, &[r#","fixture":"#])
}

/// Fails if writing `history`, and logs beside it, would overwrite a stranger's file.
pub fn check(history: &Path) -> Result<(), Error> {
    check_start(history, is_history)?;
    // A log has no mark, so it is known by the history beside it, which `adopt` may have numbered.
    let dir = history.with_file_name("");
    let is_own_history = |entry: fs::DirEntry| {
        entry.file_name().to_string_lossy().starts_with("history")
            && entry.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
            && check_start(&entry.path(), is_history).is_ok()
    };
    if fs::read_dir(&dir).into_iter().flatten().flatten().any(is_own_history) {
        return Ok(());
    }
    companions(&dir).try_for_each(|path| check_start(&path, |_| false))
}

/// Takes `dir` for one attempt. Tests that play the same fixture into one directory take turns.
pub async fn take(dir: PathBuf) -> Result<Lock, Error> {
    let history = dir.join(HISTORY_FILE);
    let lock = tokio::task::spawn_blocking(move || Lock::wait_for(&dir)).await;
    let lock = lock.map_err(|cause| Error::Replace(history.clone(), cause.into()))??;
    check(&history).map(|()| lock)
}

/// Removes what an attempt wrote, and then `dir` if nothing else is in it.
pub fn discard(dir: &Path) {
    companions(dir).chain([dir.join(HISTORY_FILE)]).for_each(|path| drop(fs::remove_file(path)));
    let _ = fs::remove_dir(dir);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discarding_spares_the_user_s_files() {
        let dir = tempfile::tempdir().unwrap();
        for name in [HISTORY_FILE, SNAPSHOTS_FILE, "repo-server.log", "notes.md"] {
            fs::write(dir.path().join(name), "text").unwrap();
        }
        discard(dir.path());
        let left = Vec::from_iter(fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().file_name()));
        assert_eq!(left, ["notes.md"]);
        fs::remove_file(dir.path().join("notes.md")).unwrap();
        discard(dir.path());
        assert!(!dir.path().exists());
    }
}
