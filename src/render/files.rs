//! Reads a user's manifests from files, directories and standard input.

use std::path::{Path, PathBuf};

use crate::catalog::{self, Error};
use crate::plan::Input;
use crate::yaml::MAX_FOREIGN_BYTES;

const STDIN: &str = "-";

/// Returns the name that messages give it, and its text.
pub fn read(path: &Path) -> Result<(String, String), Error> {
    if path == STDIN {
        let name = "standard input";
        return Ok((
            name.to_owned(),
            catalog::read_text(Ok(std::io::stdin()), Path::new(name), MAX_FOREIGN_BYTES)?,
        ));
    }
    Ok((path.display().to_string(), catalog::read_text(std::fs::File::open(path), path, MAX_FOREIGN_BYTES)?))
}

pub fn input(paths: &[PathBuf]) -> Result<Input, Error> {
    let mut input = Input::default();
    for path in paths {
        let is_named = !path.is_dir();
        for file in
            if is_named { vec![path.clone()] } else { catalog::files_under(path, &["yaml", "yml", "json"])? }
        {
            let (origin, text) = read(&file)?;
            if is_named || Input::may_concern(&text) {
                input.read(&origin, &text)?;
            }
        }
    }
    Ok(input)
}
