//! Takes an output directory for a run, without harm to anything else in it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::{Error, Report};

pub const EXPLORATION_FILE: &str = "exploration.json";
/// Each file at the top of an output directory, and what rollcheck's has near its start, without white space.
const OWN_FILES: [(&str, &[&str]); 5] = [
    (
        "report.json",
        &[r#""format":1,"planned":"#, r#""format":1,"results":"#, r#""complete":true,"format":1"#],
    ),
    ("summary.md", &["#rollcheck"]),
    ("junit.xml", &[r#"<testsuitesname="rollcheck""#]),
    ("index.html", &["<title>rollcheck:"]),
    (EXPLORATION_FILE, &[r#""format":1,"seed":"#]),
];
const START_BYTES: u64 = 4096;

/// Fails if `path` is a file that has none of the `marks` near its start. An empty one has nothing to lose.
pub fn check_own(path: &Path, marks: &[&str]) -> Result<(), Error> {
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    read.map_err(|cause| Error::Replace(path.to_owned(), cause))?;
    let tight = |text: &str| text.replace(char::is_whitespace, "");
    let start = tight(&String::from_utf8_lossy(&start));
    if start.is_empty() || marks.iter().any(|mark| start.contains(&tight(mark))) {
        Ok(())
    } else {
        Err(Error::Foreign(path.to_owned()))
    }
}

impl Report {
    /// Fails unless the directory can be written to, and holds no stranger's file that would be overwritten.
    pub(crate) fn check_writable(&self) -> Result<(), Error> {
        OWN_FILES.iter().try_for_each(|(name, marks)| check_own(&self.dir.join(name), marks))?;
        let probe = fs::create_dir_all(&self.dir).and_then(|()| tempfile::tempfile_in(&self.dir));
        probe.map(drop).map_err(|cause| Error::Write(self.dir.clone(), cause))
    }

    /// Does `work` with an unfinished report in `out`, so that no earlier pass is on show if it is killed.
    /// If the input turns out to be bad, the earlier files are put back.
    pub(crate) fn begin<T>(
        out: &Path,
        work: impl FnOnce(&mut Self) -> Result<T, crate::Error>,
    ) -> Result<T, crate::Error> {
        let (mut report, is_new) = (Self::new(out), !out.exists());
        report.check_writable()?;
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
