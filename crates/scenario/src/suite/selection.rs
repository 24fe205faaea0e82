//! A suite file: a named list of fixtures.

use crate::yaml::{Document, Error, Node};

const FORMAT: i32 = 1;

/// Fixtures that run together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suite {
    /// Its file's stem.
    pub name: String,
    /// What its fixtures have in common.
    pub about: String,
    /// The names of its fixtures, with globs expanded.
    pub fixtures: Vec<String>,
}

/// A name, glob or path that a suite file lists.
#[derive(Debug)]
pub struct Entry<'a> {
    pub word: String,
    node: &'a Node,
    document: &'a Document,
}

impl Entry<'_> {
    /// Blames this entry's line.
    pub fn error(&self, cause: String) -> Error {
        self.document.locate(self.node.problem(cause))
    }
}

impl Suite {
    /// Reads a suite file. `resolve` gives the names of the fixtures that an entry stands for.
    pub fn read<E: From<Error>>(
        name: &str,
        document: &Document,
        mut resolve: impl FnMut(&Entry<'_>) -> Result<Vec<String>, E>,
    ) -> Result<Self, E> {
        let (about, listed) = document.read(FORMAT, |root| {
            let [_, about, fixtures] = root.fields(super::shape::Suite::KEYS)?;
            let listed = fixtures.required()?;
            if listed.items().is_empty() {
                return Err(listed.problem("the suite is empty; list a fixture"));
            }
            Ok((about.required()?.text()?.trim().to_owned(), listed.clone()))
        })?;
        let mut fixtures = indexmap::IndexSet::new();
        for node in listed.items() {
            let word = node.text().map_err(|problem| document.locate(problem))?;
            fixtures.extend(resolve(&Entry { word, node, document })?);
        }
        Ok(Self { name: name.to_owned(), about, fixtures: fixtures.into_iter().collect() })
    }
}
