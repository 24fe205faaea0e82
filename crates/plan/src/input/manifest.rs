//! An Application, a set or a project, with the file and the lines that it comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rollcheck_argocd::{self as argocd, Declared};
use rollcheck_scenario::yaml::{Content, Node, Part, each_text};
use serde_json::Value;

use crate::finding::Place;

#[derive(Debug, Clone)]
pub struct Manifest {
    file: Arc<str>,
    node: Arc<Node>,
    head: argocd::AnyObject,
    /// With no login in any URL.
    pub json: Value,
    /// See [`take_logins`].
    pub logins: String,
    /// The file or directory from which it all starts, within its repository.
    pub home: Arc<str>,
}

/// Strips the logins from its URLs. Returns a digest of the texts that had one, by which a change of one still shows.
pub fn take_logins(json: &mut Value) -> String {
    let mut texts = String::new();
    each_text(json, &mut |text| {
        let whole = std::mem::replace(text, argocd::without_login(&*text));
        texts.extend((whole != *text).then_some(whole));
    });
    if texts.is_empty() { texts } else { argocd::digest_of_text(&texts) }
}

impl Manifest {
    pub(super) fn new(file: &Arc<str>, node: &Node, mut json: Value) -> Self {
        Self {
            logins: take_logins(&mut json),
            file: Arc::clone(file),
            node: Arc::new(node.clone()),
            head: argocd::read(&json),
            json,
            home: "".into(),
        }
    }

    /// One that no file holds. Findings point to the start of `file`.
    pub fn made_up(file: &str, home: &str, json: Value) -> Self {
        Self {
            home: home.into(),
            ..Self::new(&file.into(), &Node { line: 1, content: Content::Scalar(Value::Null) }, json)
        }
    }

    pub fn name(&self) -> &str {
        &self.head.metadata.name
    }

    pub fn kind(&self) -> &str {
        &self.head.kind
    }

    /// Absolute. Empty for standard input.
    pub fn path(&self) -> PathBuf {
        Path::new(&*self.file).canonicalize().unwrap_or_default()
    }

    /// A Kustomize patch has the kind and the name of what it patches, and lacks what that cannot do without.
    pub fn is_whole(&self) -> bool {
        let spec = &self.json["spec"];
        match self.kind() {
            "ApplicationSet" => spec["generators"].is_array(),
            "Application" => spec["project"].is_string(),
            _ => true,
        }
    }

    /// The line of a JSON pointer's value or, if the file lacks that value, of its nearest ancestor.
    pub fn place(&self, pointer: &str) -> Place {
        Place { file: self.file.to_string(), line: line_of(&self.node, pointer) }
    }

    pub fn has_lines(&self) -> bool {
        matches!(self.node.content, Content::Map(_))
    }

    /// An object that `holder` renders. It has this one's lines if it was made from them, and else this one's first.
    pub fn rendered_as(&self, mut json: Value, is_made_from_it: bool, holder: &Self) -> Self {
        let logins = take_logins(&mut json);
        let node = if is_made_from_it {
            Arc::clone(&self.node)
        } else {
            Arc::new(self.node.with(Content::Scalar(Value::Null)))
        };
        Self {
            file: Arc::clone(&self.file),
            node,
            logins,
            head: argocd::read(&json),
            json,
            home: Arc::clone(&holder.home),
        }
    }
}

fn line_of(mut node: &Node, pointer: &str) -> usize {
    for part in pointer.split('/').skip(1).map(|part| part.replace("~1", "/").replace("~0", "~")) {
        let child = match &node.content {
            Content::Map(entries) => entries.get(&part),
            Content::List(items) => part.parse().ok().and_then(|index: usize| items.get(index)),
            Content::Scalar(_) => None,
        };
        let Some(child) = child else { break };
        node = child;
    }
    node.line
}

/// Where a file has a field of this object, if it has the object under its own name.
pub fn place_in(file: &str, text: &str, object: &Declared, pointer: &str) -> Option<Place> {
    let parts = Part::all(text).into_iter().filter(|part| part.text.contains(object.name()));
    let mut documents = parts.filter_map(|part| part.parse(file).ok()?);
    let document = documents.find(|document| {
        let word = |path: &str| document.root.find(path).and_then(Node::as_str);
        word("kind") == Some(&object.head.kind)
            && word("metadata.name").or(word("metadata.generateName")) == Some(object.name())
    })?;
    Some(Place { file: file.to_owned(), line: line_of(&document.root, pointer) })
}
