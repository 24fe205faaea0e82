//! The repository as format 1 outlines it: each file's version, what it declares, and a kustomization's bases.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rollcheck_argocd::normalize_path;
use serde::Deserialize;
use serde_json::Value;

use crate::history::Manifest;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const BASES: [&str; 3] = ["resources", "bases", "components"];

struct File {
    outline: String,
    documents: Vec<Value>,
}

/// The files after one commit.
#[derive(Default)]
pub struct Tree {
    files: BTreeMap<String, Rc<File>>,
    pub altered: BTreeSet<String>,
}

impl Tree {
    pub fn commit(&self, written: &BTreeMap<String, String>, removed: &[String]) -> Self {
        let mut files = self.files.clone();
        let gone = files.extract_if(.., |path, _| removed.iter().any(|root| is_under(path, root)));
        let mut altered: BTreeSet<String> = gone.map(|(path, _)| path).collect();
        for (path, outline) in written {
            if files.get(path).is_none_or(|file| file.outline != *outline) {
                let documents = serde_yaml::Deserializer::from_str(outline)
                    .map_while(|document| Value::deserialize(document).ok());
                files.insert(
                    path.clone(),
                    Rc::new(File { outline: outline.clone(), documents: documents.collect() }),
                );
                altered.insert(path.clone());
            }
        }
        Self { files, altered }
    }

    /// `paths`, and what their kustomizations pull in.
    pub fn roots(&self, mut paths: Vec<String>) -> BTreeSet<String> {
        let mut roots = BTreeSet::new();
        while let Some(root) = paths.pop().map(|path| normalize_path(&path)) {
            if roots.insert(root.clone()) {
                let found =
                    KUSTOMIZATIONS.map(|name| self.files.get(&normalize_path(&format!("{root}/{name}"))));
                let documents = found.into_iter().flatten().flat_map(|file| &file.documents);
                let lists = documents.flat_map(|document| BASES.map(|list| document[list].as_array()));
                paths.extend(
                    lists.flatten().flatten().filter_map(Value::as_str).map(|base| format!("{root}/{base}")),
                );
            }
        }
        roots
    }

    pub fn altered_under<'a>(&'a self, root: &'a str) -> impl Iterator<Item = &'a String> {
        let alike = self.altered.range(root.to_owned()..).take_while(move |path| path.starts_with(root));
        alike.filter(move |path| is_under(path, root))
    }

    pub fn manifests_under<'a>(&'a self, root: &'a str) -> impl Iterator<Item = Manifest> {
        let alike = self.files.range(root.to_owned()..).take_while(move |(path, _)| path.starts_with(root));
        alike.filter(move |(path, _)| is_under(path, root)).flat_map(|(_, file)| {
            // An outline begins with a digest of the file.
            let digest = file.outline.lines().next().unwrap_or_default();
            file.documents.iter().filter_map(|document| Manifest::read(document, digest.to_owned()))
        })
    }
}

fn is_under(path: &str, root: &str) -> bool {
    let root = root.trim_end_matches('/');
    root.is_empty() || path.strip_prefix(root).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
