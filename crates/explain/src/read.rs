//! Reads a dump.

use std::path::PathBuf;

use rollcheck_core::dump::Dump;
use rollcheck_scenario::text;
use rollcheck_scenario::yaml::{self, Part};
use serde_json::value::RawValue;

use crate::Error;

/// Some 25,000 applications with a hundred resources each.
const MAX_DUMP_BYTES: usize = 1 << 30;

/// Each path is a file, a directory of them, or `-` for standard input. There is one dump for each cluster.
pub fn read_files(paths: &[PathBuf]) -> Result<Vec<Dump>, Error> {
    let mut dumps = Vec::new();
    for path in paths {
        let files = if path.is_dir() {
            text::files_under(path, &["yaml", "yml", "json"])?
        } else {
            vec![path.clone()]
        };
        for file in files {
            let (origin, text) = text::read_within(&file, MAX_DUMP_BYTES)?;
            read(&origin, &text, &mut dumps)?;
        }
    }
    Ok(dumps)
}

/// Adds the objects of YAML or JSON, as kubectl and `argocd` print them.
pub fn read(origin: &str, text: &str, dumps: &mut Vec<Dump>) -> Result<(), yaml::Error> {
    // What is copied from a terminal begins with the command. An empty line keeps the lines' numbers.
    let text = if text.starts_with("$ ") { &text[text.find('\n').unwrap_or(text.len())..] } else { text };
    // Several JSON values in a row are no YAML.
    let values = serde_json::Deserializer::from_str(text).into_iter();
    let values = Result::<Vec<_>, _>::from_iter(values.map(|value| value.map(RawValue::get)));
    let texts = values.ok().filter(|values| values.len() > 1).unwrap_or_else(|| vec![text]);
    // An export holds Argo CD's Secrets, which are not even parsed.
    let mut parts = texts.into_iter().flat_map(Part::all).filter(|part| part.kind() != Some("Secret"));
    let mut of_file = Vec::new();
    parts.try_for_each(|part| {
        let mut piece = Dump::default();
        part.each_object(origin, |node| {
            let object = node.into_json();
            if piece.has_namesake_of(&object) {
                join(&mut of_file, std::mem::take(&mut piece));
            }
            piece.add(&object);
        })?;
        join(&mut of_file, piece);
        Ok(())
    })?;
    for mut dump in of_file {
        dump.origin = origin.to_owned();
        join(dumps, dump);
    }
    Ok(())
}

/// A piece belongs to the cluster that was read last, unless the two have different objects of one name.
fn join(dumps: &mut Vec<Dump>, piece: Dump) {
    match dumps.last_mut().filter(|last| last.fits(&piece)) {
        Some(last) => last.merge(piece),
        None => dumps.push(piece),
    }
}
