//! Takes an output directory for a run, without harm to anything else in it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::{Error, Lock, Report};

pub const EXPLORATION_FILE: &str = "exploration.json";
/// Tells rollcheck's file from a stranger's, by its start.
type IsOwn = fn(&str) -> bool;
/// Each file at the top of an output directory.
const OWN_FILES: [(&str, IsOwn); 5] = [
    ("report.json", |start| {
        has_mark(
            start,
            &[r#""format":1,"planned":"#, r#""format":1,"results":"#, r#""complete":true,"format":1"#],
        )
    }),
    ("summary.md", |start| start.lines().next() == Some("# rollcheck")),
    ("junit.xml", |start| has_mark(start, &[r#"<testsuites name="rollcheck""#])),
    ("index.html", |start| has_mark(start, &["<title>rollcheck:"])),
    (EXPLORATION_FILE, |start| has_mark(start, &[r#""format":1,"seed":"#])),
];
const START_BYTES: u64 = 4096;

/// Marks are compared without white space.
pub(super) fn has_mark(text: &str, marks: &[&str]) -> bool {
    let tight = |text: &str| text.replace(char::is_whitespace, "");
    marks.iter().any(|mark| tight(text).contains(&tight(mark)))
}

/// Fails if `path` is there, and is not a file with one of the `marks` near its start.
pub fn check_own(path: &Path, marks: &[&str]) -> Result<(), Error> {
    check_replaceable(path, |start| has_mark(start, marks))
}

/// `replace` would put a file in the place of a link or a pipe too, and rollcheck makes neither.
fn check_replaceable(path: &Path, is_own: impl Fn(&str) -> bool) -> Result<(), Error> {
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return Err(Error::Foreign(path.to_owned()));
    }
    check_start(path, is_own)
}

/// Fails if `path` is a file that does not start as rollcheck's does. An empty one has nothing to lose.
pub(super) fn check_start(path: &Path, is_own: impl Fn(&str) -> bool) -> Result<(), Error> {
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    read.map_err(|cause| Error::Replace(path.to_owned(), cause))?;
    if start.is_empty() || is_own(&String::from_utf8_lossy(&start)) {
        Ok(())
    } else {
        Err(Error::Foreign(path.to_owned()))
    }
}

impl Report {
    /// Fails unless the directory can be written to, and holds no stranger's file that would be overwritten.
    pub(super) fn check_writable(&self) -> Result<(), Error> {
        OWN_FILES.iter().try_for_each(|(name, is_own)| check_replaceable(&self.dir.join(name), is_own))?;
        let probe = fs::create_dir_all(&self.dir).and_then(|()| tempfile::tempfile_in(&self.dir));
        probe.map(drop).map_err(|cause| Error::Write(self.dir.clone(), cause))
    }

    /// Has the directory to itself for as long as the lock is kept.
    pub(crate) fn take_directory(&self) -> Result<Lock, Error> {
        let lock = Lock::take(&self.dir)?;
        self.check_writable().map(|()| lock)
    }

    /// Does `work` with an unfinished report in `out`, so that no earlier pass is on show if it is killed.
    /// If the input turns out to be bad, the earlier files are put back.
    pub(crate) fn begin<T>(
        out: &Path,
        work: impl FnOnce(&mut Self) -> Result<T, crate::Error>,
    ) -> Result<T, crate::Error> {
        let (mut report, is_new) = (Self::new(out), !out.exists());
        let _lock = report.take_directory()?;
        let earlier = OWN_FILES.map(|(name, _)| (out.join(name), fs::read(out.join(name)).ok()));
        report.completion.complete = false;
        report.save()?;
        let _ = fs::remove_file(out.join(EXPLORATION_FILE));
        let result = work(&mut report);
        if result.as_ref().is_err_and(crate::Error::is_bad_input) && report.results.is_empty() {
            for (path, bytes) in earlier {
                let _ = bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes));
            }
            let _ = is_new.then(|| fs::remove_dir(out));
        }
        result
    }
}
