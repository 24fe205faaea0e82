//! Histories and reports on disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use rollcheck_core::history::{self, History};

use super::{FORMAT, Outcome, Report};

pub const HISTORY_FILE: &str = "history.jsonl";
const REPORT_FILE: &str = "report.json";
/// Some 200,000 results.
const MAX_REPORT_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {path}: {1}", path = .0.display())]
    Read(PathBuf, io::Error),
    #[error("{} is larger than {} MiB, which no such file is", .0.display(), .1 >> 20)]
    TooLarge(PathBuf, u64),
    #[error("{path} is not a rollcheck report ({1}); give a directory that `run` wrote", path = .0.display())]
    Malformed(PathBuf, serde_json::Error),
    #[error("{path} has format {1}, and this rollcheck reads format {FORMAT}; upgrade rollcheck", path = .0.display())]
    Format(PathBuf, u32),
    #[error("the history {} lies outside its report's directory", .0.display())]
    Escapes(PathBuf),
    #[error("{path}: {1}", path = .0.display())]
    History(PathBuf, history::Error),
    #[error("cannot write to {path}: {1}; choose another directory with --out", path = .0.display())]
    Write(PathBuf, io::Error),
    #[error("cannot write {path}: {1}", path = .0.display())]
    Replace(PathBuf, io::Error),
}

/// A result's directory stands for the history in it.
pub fn history_at(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(HISTORY_FILE) } else { path.to_owned() }
}

pub fn open_history(path: &Path) -> Result<History, Error> {
    History::parse(&read(path, history::MAX_BYTES)?).map_err(|cause| Error::History(path.to_owned(), cause))
}

/// Writes and then renames, so that the file is whole however this process ends.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_added_extension(std::process::id().to_string());
    fs::write(&draft, text)
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Copies the logs that lie beside a history.
pub fn copy_logs(history: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(history.with_file_name("."))? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|own| own == "log")
            && entry.metadata().is_ok_and(|own| own.is_file() && own.len() > 0)
        {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let unreadable = |cause| Error::Read(path.to_owned(), cause);
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(Error::TooLarge(path.to_owned(), limit));
    }
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

impl Report {
    /// Takes a run's directory, or the `report.json` in it.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: u32,
        }

        let path = if path.is_file() { Path::new(".").join(path) } else { path.join(REPORT_FILE) };
        let bytes = read(&path, MAX_REPORT_BYTES)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let malformed = |cause| Error::Malformed(path.clone(), cause);
        let Versioned { format } = serde_json::from_slice(json).map_err(malformed)?;
        if format != FORMAT {
            return Err(Error::Format(path, format));
        }
        let report: Self = serde_json::from_slice(json).map_err(malformed)?;
        let escapes =
            |history: &&PathBuf| !history.components().all(|part| matches!(part, Component::Normal(_)));
        if let Some(history) =
            report.results.iter().filter_map(|result| result.history.as_ref()).find(escapes)
        {
            return Err(Error::Escapes(history.clone()));
        }
        Ok(Self { dir: path.parent().unwrap_or(&path).to_owned(), ..report })
    }

    /// Saves these results beside those that other processes have saved in the same directory.
    pub(crate) fn save_among_others(&self) -> Result<(), Error> {
        let lock = || {
            fs::create_dir_all(&self.dir)?;
            let file = File::create(self.dir.join(".lock"))?;
            file.lock().map(|()| file)
        };
        let _lock = lock().map_err(|cause| Error::Write(self.dir.clone(), cause))?;
        let mut all = Self::open(&self.dir).unwrap_or_else(|_| Self::new(&self.dir));
        all.results.retain(|old| self.results.iter().all(|new| new.subject != old.subject));
        self.results.iter().for_each(|outcome| all.add(outcome.clone()));
        all.publish()
    }

    pub(crate) fn add(&mut self, outcome: Outcome) {
        let place = self.results.partition_point(|other| other.subject <= outcome.subject);
        self.results.insert(place, outcome);
    }

    /// Lets a run fail before it starts a cluster, without touching an earlier report.
    pub(crate) fn check_writable(&self) -> Result<(), Error> {
        let probe = fs::create_dir_all(&self.dir).and_then(|()| tempfile::tempfile_in(&self.dir));
        probe.map(drop).map_err(|cause| Error::Write(self.dir.clone(), cause))
    }

    /// Called after each result, so that a run that is killed leaves a whole report of what it finished.
    pub(crate) fn save(&self) -> Result<(), Error> {
        let write = || {
            fs::create_dir_all(&self.dir)?;
            replace(&self.dir.join(REPORT_FILE), &(serde_json::to_string_pretty(self)? + "\n"))?;
            replace(&self.dir.join("summary.md"), &self.markdown())?;
            replace(&self.dir.join("junit.xml"), &self.junit()?)?;
            // An old page would show an earlier run's results.
            let page = self.page();
            if page.exists() { fs::remove_file(page) } else { Ok(()) }
        };
        write().map_err(|cause| Error::Write(self.dir.clone(), cause))
    }

    /// Saves, and also writes the HTML page. That reads every history, so it is done only at the end of a run.
    pub(crate) fn publish(&mut self) -> Result<(), Error> {
        self.save()?;
        replace(&self.page(), &self.html()).map_err(|cause| Error::Write(self.dir.clone(), cause))?;
        self.is_published = true;
        Ok(())
    }

    pub(crate) fn page(&self) -> PathBuf {
        self.dir.join("index.html")
    }

    /// Copies a history into the report's directory, and returns its path from there.
    pub(crate) fn adopt(&self, history: &Path, outcome: &Outcome) -> Result<PathBuf, Error> {
        let directory = outcome.subject.directory();
        let names = std::iter::once(HISTORY_FILE.to_owned())
            .chain((2..).map(|number| format!("history-{number}.jsonl")));
        let copy = || {
            fs::create_dir_all(self.dir.join(&directory))?;
            let bytes = fs::read(history)?;
            // Never overwrite: the directory may hold the run that a copy was edited from.
            for path in names.map(|name| directory.join(name)) {
                match fs::read(self.dir.join(&path)) {
                    Ok(other) if other != bytes => {}
                    Ok(_) => return Ok(path),
                    Err(_) => {
                        if path.ends_with(HISTORY_FILE) {
                            copy_logs(history, &self.dir.join(&directory))?;
                        }
                        return fs::write(self.dir.join(&path), &bytes).map(|()| path);
                    }
                }
            }
            Err(io::Error::other("no name is free"))
        };
        copy().map_err(|cause| Error::Write(self.dir.clone(), cause))
    }
}
