//! Reads a dump.

use std::path::PathBuf;

use rollcheck_core::dump::Dump;
use rollcheck_scenario::text;
use rollcheck_scenario::yaml::{self, Part};
use serde_json::value::RawValue;

use crate::Error;

/// Some 25,000 applications with a hundred resources each.
const MAX_DUMP_BYTES: usize = 1 << 30;

/// Each path is a file, a directory of them, or `-` for standard input.
pub fn read_files(paths: &[PathBuf]) -> Result<Dump, Error> {
    let mut dump = Dump::default();
    for path in paths {
        let files = if path.is_dir() {
            text::files_under(path, &["yaml", "yml", "json"])?
        } else {
            vec![path.clone()]
        };
        for file in files {
            let (origin, text) = text::read_within(&file, MAX_DUMP_BYTES)?;
            read(&origin, &text, &mut dump)?;
        }
    }
    Ok(dump)
}

/// Adds the objects of YAML or JSON, as kubectl and `argocd` print them.
pub fn read(origin: &str, text: &str, dump: &mut Dump) -> Result<(), yaml::Error> {
    // Several JSON values in a row are no YAML.
    let values = serde_json::Deserializer::from_str(text).into_iter();
    let values = Result::<Vec<_>, _>::from_iter(values.map(|value| value.map(RawValue::get)));
    let texts = values.ok().filter(|values| values.len() > 1).unwrap_or_else(|| vec![text]);
    // An export holds Argo CD's Secrets, which are not even parsed.
    let mut parts = texts.into_iter().flat_map(Part::all).filter(|part| part.kind() != Some("Secret"));
    parts.try_for_each(|part| {
        part.each_object(origin, |node| {
            dump.add(&node.into_json());
        })
    })
}
