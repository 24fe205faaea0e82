//! Builds nodes from the YAML parser's events, within limits.
//!
//! `serde-saphyr` has the same parser, but cannot be made to read scalars as kubectl does: it takes `oN` for a
//! boolean and `1_0.5` for text, and adds a line feed to a block that ends with the file.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, Tag};
use indexmap::IndexMap;
use serde_json::Value;

use super::write::old_boolean;
use super::{Budget, Content, Node, Problem};

const MAX_DEPTH: usize = 64;

/// Returns the non-empty documents. `is_foreign` marks a user's manifests, which are read as kubectl reads them.
///
/// With a `sink`, the items of a list at the top, or under `items` there, go to it one by one and are not kept.
pub fn load<'a>(text: &'a str, is_foreign: bool, sink: Option<Sink<'a>>) -> Result<Vec<Node>, Problem> {
    // Kubernetes' own parser adds no line feed to a block that ends with the file.
    let options = granit_parser::options! { emit_comments: false, block_scalar_eof_without_line_feed: true };
    let events = Parser::new_from_str_with_options(text, options);
    let budget = if sink.is_some() { Budget::for_stream(text.len()) } else { Budget::new(is_foreign) };
    let mut loader = Loader { events, anchors: HashMap::new(), budget, sink, is_listing: true };
    let roots = std::iter::from_fn(|| loader.next(0).transpose());
    roots
        .filter(|root| !root.as_ref().is_ok_and(|(root, _)| root.is_null()))
        .map(|root| Ok(root?.0))
        .collect()
}

pub type Sink<'a> = &'a mut dyn FnMut(Node);

struct Loader<'a> {
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Spelled>,
    budget: Budget,
    sink: Option<Sink<'a>>,
    /// Whether a list that begins now holds the document's objects.
    is_listing: bool,
}

/// A node and, if it is a scalar, its text as it was written: the key `1.10` is not the number 1.1.
type Spelled = (Node, Option<String>);

impl Loader<'_> {
    /// `None` at the end of the enclosing list, map or file.
    fn next(&mut self, depth: usize) -> Result<Option<Spelled>, Problem> {
        let Some(event) = self.events.next() else { return Ok(None) };
        let (event, span) = event.map_err(|error| Problem::at(error.marker().line(), error.info()))?;
        let (line, anchor) = (span.start.line(), event.anchor_id());
        let here = Node { line, content: Content::Scalar(Value::Null) };
        let is_local = |tag: &Tag| tag.handle() == "!" && !tag.suffix().is_empty();
        if event.tag().is_some_and(is_local) && !self.budget.is_foreign {
            return Err(
                here.problem("YAML tags are not supported; put a value that starts with `!` in quotes")
            );
        }
        if event.is_node() {
            let bytes = event.scalar().map(|(text, _)| text.len());
            self.spend(&here, bytes.unwrap_or(0), depth + usize::from(bytes.is_none()))?;
        }
        let is_listing = event.is_node() && std::mem::take(&mut self.is_listing) && self.sink.is_some();
        let spelled = match event {
            Event::SequenceStart(..) if is_listing => {
                while let Some((item, _)) = self.next(depth + 1)? {
                    if let Some(sink) = &mut self.sink {
                        sink(item);
                    }
                }
                (here.with(Content::List(Vec::new())), None)
            }
            Event::Scalar(text, style, _, tag) => {
                let is_typed = tag.map_or(style == ScalarStyle::Plain, |tag| {
                    matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null"))
                });
                let value = if is_typed { self.resolve(&text) } else { Some(text.as_ref().into()) };
                let value = value
                    .ok_or_else(|| here.problem(format!("JSON cannot hold `{text}`; put it in quotes")))?;
                (here.with(Content::Scalar(value)), Some(text.into_owned()))
            }
            Event::SequenceStart(..) => {
                let items = std::iter::from_fn(|| self.next(depth + 1).transpose()).map(|item| Ok(item?.0));
                (here.with(Content::List(items.collect::<Result<_, Problem>>()?)), None)
            }
            Event::MappingStart(..) => (here.with(Content::Map(self.entries(depth + 1)?)), None),
            Event::Alias(id) => {
                let aliased = self
                    .anchors
                    .get(&id)
                    .ok_or_else(|| here.problem("this alias is inside its own anchor"))?;
                self.spend_on_copy(&aliased.0, &here, depth)?;
                aliased.clone()
            }
            Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => return Ok(None),
            _ => return self.next(depth),
        };
        if let Some(id) = anchor {
            self.spend_on_copy(&spelled.0, &here, depth)?;
            self.anchors.insert(id, spelled.clone());
        }
        Ok(Some(spelled))
    }

    fn entries(&mut self, depth: usize) -> Result<IndexMap<String, Node>, Problem> {
        let mut entries = IndexMap::new();
        while let Some((key, name)) = self.next(depth)? {
            let advice = "put text that starts with `{`, such as \"{a,b}\" or \"{{.env}}\", in quotes";
            let name = name.ok_or_else(|| key.problem(format!("expected a key; {advice}")))?;
            self.is_listing = depth == 1 && name == "items";
            let Some((value, _)) = self.next(depth)? else { break };
            if entries.insert(name.clone(), key.with(value.content)).is_some() {
                return Err(key.problem(format!("the key `{name}` appears twice; keep one")));
            }
        }
        for merged in entries.shift_remove("<<").iter().flat_map(Node::items) {
            for (key, node) in merged.entries().map_err(|_| merged.problem("`<<` merges only maps"))? {
                entries.entry(key.clone()).or_insert_with(|| node.clone());
            }
        }
        Ok(entries)
    }

    /// What text without quotes stands for. `None` for infinity and for "not a number".
    fn resolve(&self, text: &str) -> Option<Value> {
        Some(match text {
            "" | "~" | "null" | "Null" | "NULL" => Value::Null,
            "true" | "True" | "TRUE" => true.into(),
            "false" | "False" | "FALSE" => false.into(),
            _ if let Some(truth) = old_boolean(text).filter(|_| self.budget.is_foreign) => truth.into(),
            _ if let Some(number) = old_number(text).filter(|_| self.budget.is_foreign) => number,
            _ if let Ok(number) = text.parse::<serde_yaml::Number>() => {
                serde_json::to_value(number).ok().filter(Value::is_number)?
            }
            _ => text.into(),
        })
    }

    fn spend(&self, blamed: &Node, bytes: usize, depth: usize) -> Result<(), Problem> {
        if depth > MAX_DEPTH {
            return Err(blamed.problem(format!("values nest more than {MAX_DEPTH} deep")));
        }
        self.budget.spend(blamed, bytes)
    }

    fn spend_on_copy(&self, node: &Node, blamed: &Node, depth: usize) -> Result<(), Problem> {
        self.spend(blamed, node.as_str().map_or(0, str::len), depth)?;
        match &node.content {
            Content::Scalar(_) => Ok(()),
            Content::List(items) => {
                items.iter().try_for_each(|item| self.spend_on_copy(item, blamed, depth + 1))
            }
            Content::Map(entries) => entries.iter().try_for_each(|(key, value)| {
                self.budget
                    .spend(blamed, key.len())
                    .and_then(|()| self.spend_on_copy(value, blamed, depth + 1))
            }),
        }
    }
}

/// YAML 1.1, which kubectl reads, has octal numbers such as `010`, and lets `_` group digits.
fn old_number(text: &str) -> Option<Value> {
    let (sign, digits) =
        text.strip_prefix('-').map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| (-1, rest));
    if !digits.starts_with(|first: char| first.is_ascii_digit())
        || !digits.contains('_') && !digits.starts_with('0')
    {
        return None;
    }
    let digits = digits.replace('_', "");
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)]
        .into_iter()
        .filter_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let whole = prefixed
        .filter(|(rest, _)| !rest.starts_with(['-', '+']))
        .find_map(|(rest, radix)| i64::from_str_radix(rest, radix).ok());
    whole.map(|whole| Value::from(sign * whole)).or_else(|| {
        serde_json::Number::from_f64(sign as f64 * digits.parse::<f64>().ok()?).map(Value::Number)
    })
}
