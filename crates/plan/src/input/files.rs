//! Reads a user's manifests from files, directories and standard input.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::{Code, Error, Finding, Input, Manifest, Place};
use rollcheck_scenario::yaml::{self, MAX_FOREIGN_BYTES, Part};

use rollcheck_argocd::ApplicationSet;
use rollcheck_scenario::text;

const CHART: &str = "it is a chart's template; give the output of `helm template` with `-`";

/// Returns the file's name for use in messages, and its text.
pub fn read(path: &Path) -> Result<(String, String), text::Error> {
    text::read_within(path, MAX_FOREIGN_BYTES)
}

/// Also returns a note for each file that could hold a set, and was skipped.
pub fn input(paths: &[PathBuf]) -> Result<(Input, Vec<Finding>), Error> {
    let (mut input, mut notes) = (Input::default(), Vec::new());
    for path in paths {
        if path.is_dir() {
            read_directory(path, &mut input, &mut notes)?;
            continue;
        }
        let (origin, text) = read(path)?;
        input.read(&origin, &text).map_err(|error| {
            if is_in_a_chart(path) { yaml::Error { cause: CHART.to_owned(), ..error } } else { error }
        })?;
    }
    // A Kustomize patch has the kind and name of the set that it patches, and no generators.
    let is_whole =
        |set: &Manifest| rollcheck_argocd::read::<ApplicationSet>(&set.json).spec.generators.is_some();
    let whole = HashSet::<String>::from_iter(
        input.sets.iter().filter(|set| is_whole(set)).map(|set| set.name().to_owned()),
    );
    for patch in input.sets.extract_if(.., |set| !is_whole(set) && whole.contains(set.name())) {
        notes.push(note(
            patch.place(""),
            "it is a patch; to plan with it, give the output of `kustomize build`",
        ));
    }
    Ok((input, notes))
}

fn note(place: Place, why: &str) -> Finding {
    place.finding(
        Code::PassedOver,
        format!("this is skipped, since {why}"),
        "name it, or a plain copy of it, if it bears on a rollout",
    )
}

fn is_in_a_chart(file: &Path) -> bool {
    file.ancestors().any(|dir| dir.ends_with("templates") && dir.with_file_name("Chart.yaml").exists())
}

/// A repository holds much that is no manifest, and none of that may stop a plan.
fn read_directory(directory: &Path, input: &mut Input, notes: &mut Vec<Finding>) -> Result<(), Error> {
    let unreadable = |cause| text::Error::Unreadable(directory.to_owned(), cause);
    let mut paths = Result::<Vec<_>, _>::from_iter(
        std::fs::read_dir(directory).map_err(unreadable)?.map(|entry| entry.map(|entry| entry.path())),
    )
    .map_err(unreadable)?;
    paths.sort();
    for path in
        paths.iter().filter(|path| !path.ends_with(".git")).map(|path| path.strip_prefix(".").unwrap_or(path))
    {
        let is_yaml = path.extension().is_some_and(|extension| {
            ["yaml", "yml", "json"].iter().any(|ending| extension.eq_ignore_ascii_case(ending))
        });
        let why = match (path.is_dir(), path.is_symlink()) {
            // Following it could lead in a circle.
            (true, true) => Some("it is a link to a directory".to_owned()),
            (true, false) => match read_directory(path, input, notes) {
                Err(Error::File(text::Error::Unreadable(_, cause))) => {
                    Some(format!("it cannot be read: {cause}"))
                }
                other => other.map(|()| None)?,
            },
            _ if is_yaml => read_found(path, input)?,
            _ => None,
        };
        notes.extend(why.map(|why| note(Place { file: path.display().to_string(), line: 1 }, &why)));
    }
    Ok(())
}

/// Returns why the file was skipped, if it may matter.
fn read_found(path: &Path, input: &mut Input) -> Result<Option<String>, Error> {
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
    if !Input::may_concern(&text) {
        return Ok(None);
    }
    let is_template =
        |line: &str| ["{{", "{%", "#@", "<%"].iter().any(|sign| line.trim_start().starts_with(sign));
    let has_a_set =
        Part::all(&text).iter().any(|part| matches!(part.kind(), Some("ApplicationSet" | "AppProject")));
    match input.read(&origin, &text) {
        Ok(()) => Ok(None),
        Err(_) if is_in_a_chart(path) => Ok(Some(CHART.to_owned())),
        // To plan without a set that is broken would be to pass what Argo CD will refuse.
        Err(error) if has_a_set && !text.lines().next().is_some_and(is_template) && !text.contains("{%") => {
            Err(error.into())
        }
        Err(error) => Ok(Some(format!("line {} cannot be read: {}", error.line, error.cause))),
    }
}
