//! Reads a user's manifests from files, directories and standard input.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rollcheck_scenario::text;
use rollcheck_scenario::yaml::{self, MAX_FOREIGN_BYTES, Part};

use crate::repository::{KUSTOMIZATIONS, Snapshot};
use crate::{Code, Error, Finding, Input, Manifest, Place};

const CHART: &str = "it is a chart's template; give the chart's directory";

/// Returns the file's name for use in messages, and its text.
pub fn read(path: &Path) -> Result<(String, String), text::Error> {
    text::read_within(path, MAX_FOREIGN_BYTES)
}

pub struct Reader<'a> {
    snapshots: &'a [Snapshot],
    is_lenient: bool,
    input: Input,
    notes: Vec<Finding>,
    /// The directories that have a `Chart.yaml` or a kustomization.
    renderable: BTreeSet<PathBuf>,
}

pub fn note(place: Place, why: &str) -> Finding {
    place.finding(
        Code::PassedOver,
        format!("this is skipped, since {why}"),
        "name it, or a plain copy of it, if it bears on a rollout",
    )
}

fn is_in_a_chart(file: &Path) -> bool {
    file.ancestors().any(|dir| dir.ends_with("templates") && dir.with_file_name("Chart.yaml").exists())
}

impl<'a> Reader<'a> {
    pub fn new(snapshots: &'a [Snapshot], is_lenient: bool) -> Self {
        Self {
            snapshots,
            is_lenient,
            input: Input::default(),
            notes: Vec::new(),
            renderable: BTreeSet::new(),
        }
    }

    /// Also returns a note for each file that could hold a set, and was skipped.
    pub fn read_all(mut self, paths: &[PathBuf]) -> Result<(Input, Vec<Finding>), Error> {
        for path in paths {
            let result = if path.is_dir() { self.read_directory(path) } else { self.read_named(path) };
            result.or_else(|error| if self.is_lenient { Ok(()) } else { Err(error) })?;
        }
        let Self { mut input, mut notes, renderable, snapshots, .. } = self;
        notes.extend(input.find_entries(&renderable, paths, snapshots));
        let whole = HashSet::<String>::from_iter(
            input.sets.iter().filter(|set| set.is_whole()).map(|set| set.name().to_owned()),
        );
        let is_patch = |set: &mut Manifest| !set.is_whole() && whole.contains(set.name());
        for patch in input.sets.extract_if(.., is_patch) {
            notes.push(note(patch.place(""), "it is a patch; give the directory of its kustomization"));
        }
        Ok((input, notes))
    }

    fn read_named(&mut self, path: &Path) -> Result<(), Error> {
        let (origin, text) = read(path)?;
        Ok(self.input.read(&origin, &text).map_err(|error| {
            if is_in_a_chart(path) { yaml::Error { cause: CHART.to_owned(), ..error } } else { error }
        })?)
    }

    /// A repository holds much that is no manifest, and none of that may stop a plan.
    fn read_directory(&mut self, directory: &Path) -> Result<(), Error> {
        let unreadable = |cause| text::Error::Unreadable(directory.to_owned(), cause);
        let absolute = directory.canonicalize().map_err(unreadable)?;
        let mut names = Result::<Vec<_>, _>::from_iter(
            std::fs::read_dir(directory)
                .map_err(unreadable)?
                .map(|entry| entry.map(|entry| entry.file_name())),
        )
        .map_err(unreadable)?;
        names.sort();
        for name in names.iter().filter(|name| *name != ".git") {
            let path = directory.join(name);
            let path = path.strip_prefix(".").unwrap_or(&path);
            if self.is_ignored(&absolute.join(name)) {
                continue;
            }
            if name == "Chart.yaml" || KUSTOMIZATIONS.iter().any(|known| name == *known) {
                self.renderable.insert(absolute.clone());
            }
            let is_yaml = path.extension().is_some_and(|extension| {
                ["yaml", "yml", "json"].iter().any(|ending| extension.eq_ignore_ascii_case(ending))
            });
            let why = match (path.is_dir(), path.is_symlink()) {
                // Following it could lead in a circle.
                (true, true) => Some("it is a link to a directory".to_owned()),
                (true, false) => match self.read_directory(path) {
                    Err(Error::File(text::Error::Unreadable(_, cause))) => {
                        Some(format!("it cannot be read: {cause}"))
                    }
                    other => other.map(|()| None)?,
                },
                _ if is_yaml => self.read_found(path)?,
                _ => None,
            };
            self.notes.extend(why.map(|why| note(Place { file: path.display().to_string(), line: 1 }, &why)));
        }
        Ok(())
    }

    /// In a working tree, git says which files count. What is no plain file, or cannot be read, still gets its note.
    fn is_ignored(&self, path: &Path) -> bool {
        let within = self.snapshots.iter().filter_map(|snapshot| Some((snapshot, snapshot.relative(path)?)));
        let within = Vec::from_iter(within);
        within.iter().any(|(snapshot, _)| snapshot.dir.join(".git").exists())
            && !within.iter().any(|(snapshot, path)| snapshot.has(path))
            && !self.snapshots.iter().any(|snapshot| snapshot.dir.starts_with(path))
            && (path.is_file() || path.read_dir().is_ok())
    }

    /// Returns why the file was skipped, if it may matter.
    fn read_found(&mut self, path: &Path) -> Result<Option<String>, Error> {
        let (origin, text) = match path.is_file().then(|| read(path)) {
            Some(Ok(read)) => read,
            Some(Err(text::Error::NotUtf8(_))) => {
                return Ok(Some("it is neither UTF-8 nor UTF-16 text; it may be encrypted".to_owned()));
            }
            Some(Err(other)) => return Ok(Some(other.to_string())),
            None => return Ok(Some("it is no plain file, or a link to nothing".to_owned())),
        };
        if text.contains("ENC[AES256_GCM") && text.contains("sops") && !text.contains("kind: Application")
            || text.starts_with("$ANSIBLE_VAULT")
        {
            return Ok(Some("it is encrypted".to_owned()));
        }
        if text.starts_with(crate::repository::LFS_POINTER) {
            return Ok(Some("it is a pointer of git LFS; run `git lfs pull`".to_owned()));
        }
        if !Input::may_concern(&text) {
            return Ok(None);
        }
        if is_in_a_chart(path) {
            self.input.settings.notice_switches(&text);
            return Ok(None);
        }
        let is_template = text.contains("{%")
            || text.lines().next().is_some_and(|line| {
                ["{{", "#@", "<%"].iter().any(|sign| line.trim_start().starts_with(sign))
            });
        let is_filled_in = !["{{", "${", "<%", "%{", "#@"].iter().any(|sign| text.contains(sign));
        let matters = Part::all(&text).iter().any(|part| match part.kind() {
            Some("ApplicationSet" | "AppProject") => !is_template,
            Some("Application") => !is_template && is_filled_in && part.text.contains("argoproj.io/"),
            _ => false,
        });
        match self.input.read(&origin, &text) {
            Ok(()) => Ok(None),
            // To plan without one that is broken would be to pass what Argo CD will refuse.
            Err(error) if matters && !self.is_lenient => Err(error.into()),
            Err(error) => Ok(Some(format!("line {} cannot be read: {}", error.line, error.cause))),
        }
    }
}
