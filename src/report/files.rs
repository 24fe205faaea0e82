//! Histories and reports on disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use rollcheck_core::history::{self, History};

use super::{Completion, FORMAT, Outcome, Report, Subject, evidence};

pub const HISTORY_FILE: &str = "history.jsonl";
const COMPONENTS: [&str; 11] = [
    "application-controller",
    "applicationset-controller",
    "repo-server",
    "argocd-server",
    "redis",
    "valkey",
    "etcd",
    "kube-apiserver",
    "kube-controller-manager",
    "remote-kube-apiserver",
    "remote-kube-controller-manager",
];
const REPORT_FILE: &str = "report.json";
/// The largest report that is read. It holds some 200,000 results.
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
    #[error("{} was not written by rollcheck, and would be overwritten; choose another directory with --out", .0.display())]
    Foreign(PathBuf),
    #[error("another rollcheck is writing to {}; wait for it to end, or choose another directory with --out", .0.display())]
    Busy(PathBuf),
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

/// Writes and then renames, so that the file is whole however this process ends. The file keeps its mode.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Unlike a temporary file, a new report is for everyone whom the umask admits.
    let mut draft = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(path.with_file_name(""))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(text.as_bytes())?;
    Ok(draft.persist(path).map(drop)?)
}

pub(super) fn log_names() -> impl Iterator<Item = String> {
    COMPONENTS.into_iter().map(|name| format!("{name}.log"))
}

/// The components' logs that lie beside a history. Any other log there is not rollcheck's to pass on.
pub fn logs_beside(history: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let logs = log_names().map(|name| (name.clone(), history.with_file_name(name)));
    logs.filter(|(_, path)| {
        path.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
    })
}

pub fn copy_logs(history: &Path, to: &Path) -> io::Result<()> {
    logs_beside(history).try_for_each(|(name, path)| fs::copy(path, to.join(name)).map(drop))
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
        let json = rollcheck_core::encoding::decode_lossy(&bytes);
        let malformed = |cause| Error::Malformed(path.clone(), cause);
        let Versioned { format } = serde_json::from_str(&json).map_err(malformed)?;
        if format != FORMAT {
            return Err(Error::Format(path, format));
        }
        let report: Self = serde_json::from_str(&json).map_err(malformed)?;
        let escapes =
            |history: &&PathBuf| !history.components().all(|part| matches!(part, Component::Normal(_)));
        if let Some(history) =
            report.results.iter().filter_map(|result| result.history.as_ref()).find(escapes)
        {
            return Err(Error::Escapes(history.clone()));
        }
        Ok(Self { dir: path.parent().unwrap_or(&path).to_owned(), ..report })
    }

    /// Saves these results beside those that other processes have saved in the same directory, in place of the `planned`
    /// ones. With no results, it marks those as missing.
    pub(crate) fn save_among_others(&self, planned: &[Subject]) -> Result<(), Error> {
        let lock = || {
            fs::create_dir_all(&self.dir)?;
            let file = File::options().create(true).append(true).open(self.dir.join(".lock"))?;
            file.lock().map(|()| file)
        };
        self.check_writable()?;
        let _lock = lock().map_err(|cause| Error::Write(self.dir.clone(), cause))?;
        let mut all = Self::open(&self.dir).unwrap_or_else(|_| Self::new(&self.dir));
        all.results.retain(|old| {
            !planned.contains(&old.subject) && self.results.iter().all(|new| new.subject != old.subject)
        });
        self.results.iter().for_each(|outcome| all.add(outcome.clone()));
        let mut missing = std::mem::take(&mut all.completion.missing);
        missing.retain(|subject| !planned.contains(subject));
        missing.extend(planned.iter().filter(|_| self.results.is_empty()).cloned());
        all.completion = Completion {
            planned: all.results.len() + missing.len(),
            complete: missing.is_empty(),
            missing,
            ..Completion::default()
        };
        if self.results.is_empty() { all.save() } else { all.publish() }
    }

    pub(crate) fn add(&mut self, outcome: Outcome) {
        let place = self.results.partition_point(|other| other.subject <= outcome.subject);
        self.results.insert(place, outcome);
    }

    /// Called after each result, so that a run that is killed leaves a whole report of what it finished.
    pub(crate) fn save(&mut self) -> Result<(), Error> {
        self.completion.planned = self.completion.planned.max(self.results.len());
        let write = || {
            fs::create_dir_all(&self.dir)?;
            replace(&self.dir.join(REPORT_FILE), &format!("{:#}\n", self.to_json()))?;
            replace(&self.dir.join("summary.md"), &self.markdown())?;
            replace(&self.dir.join("junit.xml"), &self.junit()?)?;
            // An old page would show an earlier run's results.
            let page = self.page();
            if page.exists() { fs::remove_file(page) } else { Ok(()) }
        };
        write().map_err(|cause| Error::Write(self.dir.clone(), cause))
    }

    /// A `fault` of null means that the cause is new, so the key is left out of results that were never diagnosed.
    fn to_json(&self) -> serde_json::Value {
        let mut json = serde_json::json!(self);
        let older =
            json["results"].as_array_mut().into_iter().flatten().filter(|result| result["diagnosed"] != true);
        for violation in older.filter_map(|result| result["violations"].as_array_mut()).flatten() {
            violation.as_object_mut().map(|keys| keys.shift_remove("fault"));
        }
        json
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
        let unwritable = |cause| Error::Write(self.dir.clone(), cause);
        fs::create_dir_all(self.dir.join(&directory)).map_err(unwritable)?;
        let bytes = fs::read(history).map_err(|cause| Error::Read(history.to_owned(), cause))?;
        // Never overwrite: the directory may hold the run that a copy was edited from.
        for path in names.map(|name| directory.join(name)) {
            let target = self.dir.join(&path);
            if target.symlink_metadata().is_err() {
                let is_first = path.ends_with(HISTORY_FILE);
                if is_first {
                    evidence::check(&target)?;
                }
                fs::write(&target, &bytes).map_err(unwritable)?;
                if is_first {
                    copy_logs(history, &self.dir.join(&directory)).map_err(unwritable)?;
                }
            } else if !fs::read(&target).is_ok_and(|other| other == bytes) {
                continue;
            }
            return Ok(path);
        }
        Err(unwritable(io::Error::other("no name is free")))
    }
}
