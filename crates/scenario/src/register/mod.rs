//! The register of Argo CD's faults: what each is, which versions have it, and what to do about it.

mod fault;
mod rate;
mod read;
mod releases;
mod rewrite;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use fault::{Evidence, Exposure, Fault, Played, Workaround, release_of};
pub use rate::{Rate, When};
pub use releases::Releases;
pub use rewrite::{Broken, Observation};
pub(crate) use rewrite::{flow_list, flow_rates, scalar};
use semver::Version;
pub use shape::{Severity, Standing};

use crate::yaml::Error;

#[derive(Debug, Clone, Default)]
pub struct Register {
    /// The unsafe ones first, and then by id.
    pub faults: Vec<Fault>,
}

impl Register {
    /// Reads each fault from its id and its file's text.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        let faults = files.into_iter().map(|(id, text)| Fault::parse(id, text));
        let mut faults = faults.collect::<Result<Vec<_>, _>>()?;
        faults.sort_by(|one, other| (one.severity, &one.id).cmp(&(other.severity, &other.id)));
        Ok(Self { faults })
    }

    pub fn get(&self, id: &str) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.id == id)
    }

    /// The versions on which the whole catalogue was played. On others, only a few faults have been placed.
    pub fn versions(&self) -> BTreeSet<Version> {
        let rows = Vec::from_iter(self.faults.iter().flat_map(|fault| fault.measured.values()));
        let is_usual = |version: &&Version| {
            4 * rows.iter().filter(|row| row.contains_key(version)).count() > 3 * rows.len()
        };
        BTreeSet::from_iter(rows.iter().flat_map(|row| row.keys()))
            .into_iter()
            .filter(is_usual)
            .cloned()
            .collect()
    }
}

pub fn schema() -> serde_json::Value {
    let mut schema = crate::yaml::shape::schema::<shape::Fault>("rollcheck fault");
    schema["properties"]["format"] = serde_json::json!({"enum": [1, "1", 2, "2"]});
    schema
}

#[cfg(test)]
pub fn bundled_for_tests() -> Register {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../faults")).unwrap().map(|entry| {
            let path = entry.unwrap().path();
            (path.file_stem().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap())
        });
    let files = Vec::from_iter(files);
    Register::parse(files.iter().map(|(id, text)| (id.as_str(), text.as_str()))).unwrap()
}
