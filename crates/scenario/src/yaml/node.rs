//! A value of a YAML file, and the ways to read it as what it should be.

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_json::Value;

use super::problem::{Problem, unknown};

#[derive(Debug, Clone)]
pub struct Node {
    /// Counted from 1. A value in a map has the line of its key, since that is the line to show in an error.
    pub line: usize,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Scalar(Value),
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
}

/// A key that a map may have. A null value counts as absent.
#[derive(Debug, Clone, Copy)]
pub struct Field<'a> {
    name: &'static str,
    parent: &'a Node,
}

impl<'a> Field<'a> {
    pub fn optional(self) -> Option<&'a Node> {
        self.parent.get(self.name)
    }

    pub fn required(self) -> Result<&'a Node, Problem> {
        self.optional().ok_or_else(|| self.parent.problem(format!("`{}` is missing; add it", self.name)))
    }

    pub fn read<T>(self, read: impl FnOnce(&'a Node) -> Result<T, Problem>) -> Result<Option<T>, Problem> {
        self.optional().map(read).transpose()
    }

    pub fn items(self) -> &'a [Node] {
        self.optional().map_or(&[], Node::items)
    }
}

impl Node {
    /// A node with other content, whose errors point at this node's line.
    pub fn with(&self, content: Content) -> Self {
        Self { line: self.line, content }
    }

    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        Problem::at(self.line, cause.into())
    }

    pub fn unknown(&self, what: &str, word: &str, known: &[&str]) -> Problem {
        self.problem(unknown(what, word, known))
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found = match &self.content {
            Content::Scalar(Value::Null) => "nothing".to_owned(),
            Content::Scalar(Value::String(text)) => format!("`{text:.60}`"),
            Content::Scalar(other) => format!("`{other}`"),
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "a map".to_owned(),
        };
        self.problem(format!("expected {what}, found {found}"))
    }

    pub(super) fn move_down(&mut self, lines: usize) {
        self.line += lines;
        match &mut self.content {
            Content::Scalar(_) => {}
            Content::List(items) => items.iter_mut().for_each(|item| item.move_down(lines)),
            Content::Map(entries) => entries.values_mut().for_each(|node| node.move_down(lines)),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Scalar(Value::Null))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.get(key).filter(|node| !node.is_null())
    }

    /// Follows keys that are joined by dots.
    pub fn find(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, Self::get)
    }

    pub fn entries(&self) -> Result<&IndexMap<String, Self>, Problem> {
        match &self.content {
            Content::Map(entries) => Ok(entries),
            _ => Err(self.expected("a map of `key: value`")),
        }
    }

    /// Reads a map that may have these keys and no others.
    pub fn fields<const N: usize>(&self, names: [&'static str; N]) -> Result<[Field<'_>; N], Problem> {
        match self.entries()?.iter().find(|(key, _)| !names.contains(&key.as_str())) {
            Some((key, node)) => Err(node.unknown("key", key, &names)),
            None => Ok(names.map(|name| Field { name, parent: self })),
        }
    }

    /// A list's items. A lone value stands for a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            Content::Scalar(Value::Null) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<String, Problem> {
        match &self.content {
            Content::Scalar(Value::String(text)) => Ok(text.clone()),
            Content::Scalar(Value::Number(number)) if number.is_f64() => {
                Err(self.problem("put this number in quotes: without them, 3.10 would read as 3.1"))
            }
            Content::Scalar(value) if !value.is_null() => Ok(value.to_string()),
            _ => Err(self.expected("text")),
        }
    }

    /// Text on one line, however it was wrapped.
    pub fn prose(&self) -> Result<String, Problem> {
        Ok(self.text()?.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn flag(&self) -> Result<bool, Problem> {
        let flag = self.text().ok().and_then(|text| text.to_lowercase().parse().ok());
        flag.ok_or_else(|| self.expected("true or false"))
    }

    pub fn integer(&self) -> Result<i32, Problem> {
        let integer = self.text().ok().and_then(|text| text.trim().parse().ok());
        integer.ok_or_else(|| self.expected("a whole number"))
    }

    /// Reads one of an enum's serialized names.
    pub fn word<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        T::deserialize(self.text()?.into_deserializer()).map_err(|error: Problem| self.problem(error.cause))
    }

    pub fn link(&self) -> Result<String, Problem> {
        let text = self.text()?;
        let is_web = url::Url::parse(&text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        if is_web { Ok(text) } else { Err(self.expected("a link that starts with https://")) }
    }

    /// Reads `3`, `3.2`, `3.2.1` or `v3.2.1`, and drops a pre-release or build suffix.
    pub fn version(&self) -> Result<semver::Version, Problem> {
        let text = self.text()?;
        let release = text.split(['-', '+']).next().unwrap_or_default();
        let padding = ".0".repeat(2_usize.saturating_sub(release.matches('.').count()));
        rollcheck_argocd::parse_version(&format!("{release}{padding}"))
            .ok_or_else(|| self.expected("a version such as \"3.2.1\""))
    }

    pub fn into_json(self) -> Value {
        match self.content {
            Content::Scalar(value) => value,
            Content::List(items) => items.into_iter().map(Self::into_json).collect(),
            Content::Map(entries) => entries.into_iter().map(|(key, node)| (key, node.into_json())).collect(),
        }
    }

    pub fn to_json(&self) -> Value {
        self.clone().into_json()
    }
}
