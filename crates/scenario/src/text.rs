//! Reads users' files as text.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {path}: {1}", path = .0.display())]
    Unreadable(PathBuf, io::Error),
    #[error("{} is larger than {} MiB; split it", .0.display(), .1 >> 20)]
    TooLarge(PathBuf, usize),
    #[error("{} is neither UTF-8 nor UTF-16 text (is it Latin-1?); save it as UTF-8", .0.display())]
    NotUtf8(PathBuf),
}

/// Returns the file's name for use in messages, and its text. `-` is standard input.
pub fn read_within(path: &Path, limit: usize) -> Result<(String, String), Error> {
    if path == "-" {
        let name = "standard input";
        return Ok((name.to_owned(), read_text(Ok(io::stdin()), Path::new(name), limit)?));
    }
    Ok((path.display().to_string(), read_text(fs::File::open(path), path, limit)?))
}

pub fn read_text(opened: io::Result<impl Read>, path: &Path, limit: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    opened
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::Unreadable(path.to_owned(), error))?;
    if bytes.len() > limit {
        return Err(Error::TooLarge(path.to_owned(), limit));
    }
    rollcheck_core::encoding::decode(&bytes).map(String::from).map_err(|_| Error::NotUtf8(path.to_owned()))
}

/// Skips hidden entries, and links to directories, which could form a loop.
pub fn files_under(directory: &Path, endings: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let unreadable = |error| Error::Unreadable(directory.to_owned(), error);
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type().map_err(unreadable)?.is_dir() {
            files.extend(files_under(&path, endings)?);
        } else if path.extension().is_some_and(|extension| endings.iter().any(|ending| extension == *ending))
        {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
