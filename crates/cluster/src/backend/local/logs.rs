//! The components' log files, and the credentials that must not leave with them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::backend::LogMarks;
use crate::backend::excerpt::last_words;

/// Enough to reach back over a dump of every goroutine to the panic that caused it.
const SEARCHED_BYTES: u64 = 1 << 20;

const COPIED_BYTES: u64 = 1 << 18;

#[derive(Debug, Clone)]
pub struct Logs {
    dir: PathBuf,
    secrets: Arc<Mutex<Vec<String>>>,
}

impl Logs {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, secrets: Arc::default() }
    }

    pub fn hide(&self, secret: &str) {
        if !secret.is_empty() {
            self.secrets.lock().unwrap_or_else(PoisonError::into_inner).push(secret.to_owned());
        }
    }

    pub fn redact(&self, bytes: &[u8]) -> String {
        let secrets = self.secrets.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(bytes).into_owned();
        let present =
            secrets.iter().filter(|secret| memchr::memmem::find(bytes, secret.as_bytes()).is_some());
        present.fold(text, |text, secret| text.replace(secret, "[redacted]"))
    }

    /// A restarted component continues its predecessor's log, so that marks stay valid.
    pub fn append_to(&self, component: &str) -> io::Result<File> {
        File::options().create(true).append(true).open(self.path(component))
    }

    pub fn marks(&self) -> LogMarks {
        let files = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        files
            .filter_map(|file| {
                Some((file.path().file_stem()?.to_str()?.to_owned(), file.metadata().ok()?.len()))
            })
            .collect()
    }

    pub fn save(&self, marks: &LogMarks, dir: &Path) -> io::Result<()> {
        fs::create_dir_all(dir)?;
        for (component, end) in self.marks() {
            let start = marks.get(&component).copied().unwrap_or(0);
            let mut copy = File::create(dir.join(format!("{component}.log")))?;
            let (mut log, mut lines) = (BufReader::new(self.open(&component, start, end)?), Vec::new());
            // Whole lines, so that no secret is split.
            while (&mut log).take(COPIED_BYTES).read_to_end(&mut lines)?
                + log.read_until(b'\n', &mut lines)?
                > 0
            {
                copy.write_all(self.redact(&lines).as_bytes())?;
                lines.clear();
            }
        }
        Ok(())
    }

    /// The lines after byte `since` that best explain why a component ended or hangs.
    pub fn excerpt(&self, component: &str, since: u64) -> String {
        let read = || {
            let end = fs::metadata(self.path(component))?.len();
            let mut bytes = Vec::new();
            self.open(component, end.saturating_sub(SEARCHED_BYTES).max(since), end)?
                .read_to_end(&mut bytes)?;
            io::Result::Ok(bytes)
        };
        match read() {
            Ok(bytes) => last_words(&self.redact(&bytes)),
            Err(error) => format!("(unreadable: {error})"),
        }
    }

    fn open(&self, component: &str, start: u64, end: u64) -> io::Result<impl Read> {
        let mut file = File::open(self.path(component))?;
        file.seek(SeekFrom::Start(start))?;
        Ok(file.take(end.saturating_sub(start)))
    }

    fn path(&self, component: &str) -> PathBuf {
        self.dir.join(format!("{component}.log"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saves_what_follows_the_mark_without_secrets() {
        let (live, saved) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let logs = Logs::new(live.path().into());
        logs.hide("hunter2");
        writeln!(logs.append_to("early").unwrap(), "before").unwrap();
        let marks = logs.marks();
        writeln!(logs.append_to("early").unwrap(), "token=hunter2").unwrap();
        writeln!(logs.append_to("late").unwrap(), "all of it").unwrap();

        logs.save(&marks, saved.path()).unwrap();

        assert_eq!(fs::read_to_string(saved.path().join("early.log")).unwrap(), "token=[redacted]\n");
        assert_eq!(fs::read_to_string(saved.path().join("late.log")).unwrap(), "all of it\n");
    }
}
