//! Keeps two runs out of one directory.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::Error;

/// The lock is on the directory itself, so it leaves no file, and ends with its process however that ends.
#[must_use]
pub struct Lock(File);

impl Lock {
    /// Fails if any other run has the directory.
    pub fn take(dir: &Path) -> Result<Self, Error> {
        Self::with(dir, File::try_lock)
    }

    /// For tests, which add to one report from many processes. Fails if a command has the directory.
    pub fn share(dir: &Path) -> Result<Self, Error> {
        Self::with(dir, File::try_lock_shared)
    }

    pub fn wait_for(dir: &Path) -> Result<Self, Error> {
        Self::with(dir, |file| file.lock().map_err(TryLockError::Error))
    }

    fn with(dir: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Self, Error> {
        let unwritable = |cause: io::Error| Error::Write(dir.to_owned(), cause);
        let file = fs::create_dir_all(dir).and_then(|()| File::open(dir)).map_err(unwritable)?;
        // The last holder may have removed the directory since it was opened.
        let inode = |metadata: io::Result<fs::Metadata>| metadata.map(|metadata| metadata.ino()).ok();
        match lock(&file) {
            Ok(()) if inode(file.metadata()) == inode(dir.metadata()) => Ok(Self(file)),
            Ok(()) | Err(TryLockError::WouldBlock) => Err(Error::Busy(dir.to_owned())),
            Err(TryLockError::Error(cause)) => Err(unwritable(cause)),
        }
    }
}

impl Drop for Lock {
    /// Closing is not enough while another thread is between `fork` and `exec`.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_share_a_directory_with_each_other_and_with_no_command() {
        let dir = tempfile::tempdir().unwrap();
        let is_busy = |lock| matches!(lock, Err(Error::Busy(_)));
        let tests = [Lock::share(dir.path()).unwrap(), Lock::share(dir.path()).unwrap()];
        assert!(is_busy(Lock::take(dir.path())));
        drop(tests);
        let _command = Lock::take(dir.path()).unwrap();
        assert!(is_busy(Lock::share(dir.path())));
    }
}
