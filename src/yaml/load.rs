//! Text to nodes, within limits, and problems back to lines.

use std::cell::Cell;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::write::OLD_BOOLEANS;
use super::{Content, Error, Node, Problem};

pub const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 64;
const MAX_OPEN_BRACKETS: usize = 128;
const MAX_VALUES: usize = 200_000;
const MAX_TEXT_BYTES: usize = 16 << 20;

/// Counts what a file expands to, since a few aliases, variables or braces can stand for gigabytes.
#[derive(Debug, Default)]
pub struct Budget {
    values: Cell<usize>,
    bytes: Cell<usize>,
    /// A listing from kubectl is one document, and far larger than anything that people write.
    is_foreign: bool,
}

impl Budget {
    /// Counts one more value with `bytes` of text, to be blamed on `node`.
    pub fn spend(&self, node: &Node, bytes: usize) -> Result<(), Problem> {
        self.count(bytes).map_err(|cause| node.problem(cause))
    }

    fn count(&self, bytes: usize) -> Result<(), String> {
        self.values.update(|values| values + 1);
        self.bytes.update(|total| total + bytes);
        let [values, bytes] =
            [MAX_VALUES, MAX_TEXT_BYTES].map(|limit| if self.is_foreign { 5 * limit } else { limit });
        if self.values.get() <= values && self.bytes.get() <= bytes {
            return Ok(());
        }
        let mebibytes = bytes >> 20;
        Err(format!("the file expands to over {values} values or {mebibytes} MiB of text; repeat less"))
    }
}

/// One of rollcheck's own files, or one document of somebody else's.
#[derive(Debug, Clone)]
pub struct Document {
    origin: String,
    text: String,
    is_foreign: bool,
    /// Without the `x-` keys, which only hold anchors.
    pub root: Node,
}

impl Document {
    pub fn parse(origin: &str, text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let error = |line, cause| Error { origin: origin.to_owned(), line, cause };
        if text.len() > MAX_FILE_BYTES {
            return Err(error(1, format!("the file is larger than {} MiB; split it", MAX_FILE_BYTES >> 20)));
        }
        Self::load(origin, text, false)?.ok_or_else(|| error(1, "the file is empty".to_owned()))
    }

    pub(super) fn foreign(origin: &str, text: String) -> Result<Option<Self>, Error> {
        Self::load(origin, &text, true)
    }

    fn load(origin: &str, text: &str, is_foreign: bool) -> Result<Option<Self>, Error> {
        let error = |line, cause| Error { origin: origin.to_owned(), line, cause };
        if let Some(line) = overbracketed_line(text) {
            return Err(error(line, format!("brackets nest more than {MAX_OPEN_BRACKETS} deep; close some")));
        }
        let roots =
            read(text, None, is_foreign).map_err(|fault| error(line_of(&fault), explain(&fault, text)))?;
        let mut roots = roots.into_iter();
        let Some(mut root) = roots.next() else { return Ok(None) };
        if let Content::Map(entries) = &mut root.content {
            entries.retain(|key, _| !key.starts_with("x-"));
        }
        let document = Self { origin: origin.to_owned(), text: text.to_owned(), is_foreign, root };
        match roots.next() {
            None => Ok(Some(document)),
            Some(second) => {
                Err(document.locate(second.problem("a second YAML document starts here; a file holds one")))
            }
        }
    }

    /// Checks `format` before `read` sees any other key, since a newer format may have keys unknown here.
    pub fn read<T>(&self, format: i32, read: impl FnOnce(&Node) -> Result<T, Problem>) -> Result<T, Error> {
        self.check_format(format).and_then(|()| read(&self.root)).map_err(|problem| self.locate(problem))
    }

    fn check_format(&self, newest: i32) -> Result<(), Problem> {
        self.root.entries()?;
        let Some(node) = self.root.get("format") else {
            return Err(self.root.problem(format!("`format` is missing; start with `format: {newest}`")));
        };
        match node.integer()? {
            format if format > newest => Err(node.problem(format!(
                "format {format} is newer than this rollcheck reads ({newest}); upgrade rollcheck"
            ))),
            ..1 => Err(node.expected(&format!("format {newest}"))),
            _ => Ok(()),
        }
    }

    /// The parser tells positions only in errors, so this reads the text again and fails at the node.
    pub fn locate(&self, problem: Problem) -> Error {
        let start =
            read(&self.text, Some(problem.place), self.is_foreign).err().map_or(1, |fault| line_of(&fault));
        let offset = problem.excerpt.and_then(|excerpt| {
            self.text.lines().skip(start.saturating_sub(1)).position(|line| line.contains(&excerpt))
        });
        Error { origin: self.origin.clone(), line: start + offset.unwrap_or(0), cause: problem.cause }
    }
}

/// The documents of somebody else's YAML, if it is YAML.
pub fn documents(text: &str) -> Option<Vec<Node>> {
    if overbracketed_line(text).is_some() { None } else { read(text, None, false).ok() }
}

/// The parser scans the whole text before any depth is checked, and slows with every open bracket.
fn overbracketed_line(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    let index = text.lines().position(|line| {
        line.bytes().any(|byte| {
            match byte {
                b'[' | b'{' => open += 1,
                b']' | b'}' => open = open.saturating_sub(1),
                _ => {}
            }
            open > MAX_OPEN_BRACKETS
        })
    });
    index.map(|index| index + 1)
}

fn read(text: &str, stop_at: Option<usize>, is_foreign: bool) -> Result<Vec<Node>, serde_yaml::Error> {
    let budget = Budget { is_foreign, ..Budget::default() };
    let reader = Reader { text, budget: &budget, stop_at, depth: 0 };
    serde_yaml::Deserializer::from_str(text)
        .map(|document| reader.deserialize(document))
        .filter(|root| !root.as_ref().is_ok_and(Node::is_null))
        .collect()
}

fn line_of(fault: &serde_yaml::Error) -> usize {
    fault.location().map_or(1, |location| location.line())
}

fn explain(fault: &serde_yaml::Error, text: &str) -> String {
    let cause = fault.to_string();
    let line = text.lines().nth(line_of(fault).saturating_sub(1)).unwrap_or_default();
    let hint = if cause.contains("flow") && line.contains("${") {
        "; inside [...] or {...}, put a value with a placeholder in quotes, as in \"${id}-dev\""
    } else if line.trim_start().starts_with("{{") {
        "; a template action cannot stand among YAML's keys: use `templatePatch`, or if this is a chart, give the output of `helm template`"
    } else if line.starts_with('\t') {
        "; indent with spaces, not tabs"
    } else if line.starts_with("```") {
        "; remove the Markdown fence"
    } else if text.contains('\u{a0}') {
        "; the file has non-breaking spaces, which YAML does not count as spaces"
    } else if text.contains('\0') {
        "; if the file is UTF-16, save it as UTF-8"
    } else if cause.contains("repetition limit") {
        "; the aliases expand too far"
    } else {
        ""
    };
    format!("{cause}{hint}")
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    budget: &'a Budget,
    stop_at: Option<usize>,
    depth: usize,
}

impl Reader<'_> {
    fn next_place<E: de::Error>(self, bytes: usize) -> Result<usize, E> {
        let place = self.budget.values.get();
        if self.stop_at == Some(place) {
            return Err(E::custom("found"));
        }
        self.budget.count(bytes).map_err(E::custom)?;
        Ok(place)
    }

    fn scalar<E: de::Error>(self, value: Value) -> Result<Node, E> {
        let place = self.next_place(value.as_str().map_or(0, str::len))?;
        Ok(Node { place, content: Content::Scalar(value) })
    }

    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(format!("values nest more than {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a value that JSON can hold; put it in quotes")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.scalar(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.scalar(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.scalar(value.into())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.scalar(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.scalar(value.into())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        if !value.is_finite() {
            return Err(E::invalid_value(de::Unexpected::Float(value), &self));
        }
        self.scalar(value.into())
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Node, E> {
        self.scalar(value.into())
    }

    /// The parser tells a quoted word from a plain one only by where in the text it points.
    fn visit_borrowed_str<E: de::Error>(self, value: &'de str) -> Result<Node, E> {
        let start = value.as_bytes().first().and_then(|first| self.text.as_bytes().element_offset(first));
        let is_plain = || {
            start.is_some_and(|start| {
                !self.text[..start].ends_with(['"', '\''])
                    && !self.text[..start].trim_end().ends_with("!!str")
            })
        };
        match OLD_BOOLEANS.iter().find(|(word, _)| self.budget.is_foreign && *word == value && is_plain()) {
            Some((_, truth)) => self.scalar((*truth).into()),
            None => self.visit_str(value),
        }
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        Err(de::Error::custom("YAML tags are not supported; put a value that starts with `!` in quotes"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (place, inner) = (self.next_place(0)?, self.deeper()?);
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Node { place, content: Content::List(items) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (place, inner) = (self.next_place(0)?, self.deeper()?);
        let mut entries = IndexMap::new();
        while let Some((key, place)) = access.next_key_seed(Key { reader: inner, taken: &entries })? {
            entries.insert(key, Node { place, content: access.next_value_seed(inner)?.content });
        }
        for merged in entries.shift_remove("<<").iter().flat_map(Node::items) {
            let defaults = merged.entries().map_err(|_| de::Error::custom("`<<` merges only maps"))?;
            for (key, node) in defaults {
                entries.entry(key.clone()).or_insert_with(|| node.clone());
            }
        }
        Ok(Node { place, content: Content::Map(entries) })
    }
}

/// Reads a map's key as it is spelled, and its place.
struct Key<'a> {
    reader: Reader<'a>,
    taken: &'a IndexMap<String, Node>,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = (String, usize);

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = (String, usize);

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a key; put text that starts with `{`, such as \"{a,b}\" or \"{{.env}}\", in quotes")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        if self.taken.contains_key(key) {
            return Err(E::custom(format!("the key `{key}` appears twice; keep one")));
        }
        Ok((key.to_owned(), self.reader.next_place(key.len())?))
    }
}
