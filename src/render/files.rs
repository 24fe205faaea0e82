//! Reads a user's manifests from files, directories and standard input.

use std::path::{Path, PathBuf};

use rollcheck_cluster::progress::Progress;
use rollcheck_scenario::plan::{Input, Manifest};
use rollcheck_scenario::yaml::MAX_FOREIGN_BYTES;

use crate::catalog::{self, Error};

const STDIN: &str = "-";

/// Returns the file's name for use in messages, and its text.
pub fn read(path: &Path) -> Result<(String, String), Error> {
    read_within(path, MAX_FOREIGN_BYTES)
}

pub fn read_within(path: &Path, limit: usize) -> Result<(String, String), Error> {
    if path == STDIN {
        let name = "standard input";
        return Ok((name.to_owned(), catalog::read_text(Ok(std::io::stdin()), Path::new(name), limit)?));
    }
    Ok((path.display().to_string(), catalog::read_text(std::fs::File::open(path), path, limit)?))
}

pub fn input(paths: &[PathBuf]) -> Result<Input, Error> {
    let mut input = Input::default();
    for path in paths {
        let is_named = !path.is_dir();
        for file in
            if is_named { vec![path.clone()] } else { catalog::files_under(path, &["yaml", "yml", "json"])? }
        {
            let (origin, text) = read(&file)?;
            if !is_named && !Input::may_concern(&text) {
                continue;
            }
            let is_in_a_chart = file
                .ancestors()
                .any(|dir| dir.ends_with("templates") && dir.with_file_name("Chart.yaml").exists());
            let advice = "it is a chart's template; give the output of `helm template` with `-`";
            match input.read(&origin, &text) {
                Err(_) if is_in_a_chart && !is_named => {
                    Progress::to_stderr().say(&format!("Passing over {origin}: {advice}"))
                }
                Err(error) if is_in_a_chart => {
                    return Err(rollcheck_scenario::yaml::Error { cause: advice.to_owned(), ..error }.into());
                }
                read => read?,
            }
        }
    }
    // A Kustomize patch has the kind and name of the set that it patches, and no generators.
    let is_whole = |set: &Manifest| !set.json["spec"]["generators"].is_null();
    let whole: Vec<String> =
        input.sets.iter().filter(|set| is_whole(set)).map(|set| set.name().to_owned()).collect();
    for patch in
        input.sets.extract_if(.., |set| !is_whole(set) && whole.iter().any(|name| name == set.name()))
    {
        let file = patch.place("").file;
        Progress::to_stderr().say(&format!(
            "Passing over the patch in {file}; to plan with it, give the output of `kustomize build`"
        ));
    }
    Ok(input)
}
