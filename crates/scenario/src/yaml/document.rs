//! One YAML document, which can say where each of its mistakes is.

use super::load::load;
use super::{Content, Error, Node, Problem};

pub const MAX_FILE_BYTES: usize = 1 << 20;

/// One of rollcheck's own files, or one document of somebody else's.
#[derive(Debug, Clone)]
pub struct Document {
    origin: String,
    text: String,
    /// How many lines of its file come before `text`.
    lines_before: usize,
    is_foreign: bool,
    /// Without the `x-` keys, which only hold anchors.
    pub root: Node,
}

impl Document {
    pub fn parse(origin: &str, text: &str) -> Result<Self, Error> {
        if text.len() > MAX_FILE_BYTES {
            return Err(Error::new(
                origin,
                1,
                format!("the file is larger than {} MiB; split it", MAX_FILE_BYTES >> 20),
            ));
        }
        Self::load(origin, text, false)?.ok_or_else(|| Error::new(origin, 1, "the file is empty"))
    }

    pub(super) fn load(origin: &str, text: &str, is_foreign: bool) -> Result<Option<Self>, Error> {
        let mut roots = load(text, is_foreign, None)
            .map_err(|problem| with_hint(problem, text).locate(origin, text))?
            .into_iter();
        let Some(mut root) = roots.next() else { return Ok(None) };
        if let Some(second) = roots.next() {
            return Err(second
                .problem("a second YAML document starts here; a file holds one")
                .locate(origin, text));
        }
        if let Content::Map(entries) = &mut root.content {
            entries.retain(|key, _| !key.starts_with("x-"));
        }
        Ok(Some(Self { origin: origin.to_owned(), text: text.to_owned(), lines_before: 0, is_foreign, root }))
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

    pub fn locate(&self, mut problem: Problem) -> Error {
        problem.line = problem.line.saturating_sub(self.lines_before);
        let error = problem.locate(&self.origin, &self.text);
        let error = Error { line: error.line + self.lines_before, ..error };
        if self.is_foreign { error.without_values() } else { error }
    }

    pub(super) fn after(mut self, lines_before: usize) -> Self {
        self.root.move_down(lines_before);
        Self { lines_before, ..self }
    }
}

/// The documents of a file in a fixture's repository, if it is YAML.
pub fn documents(text: &str) -> Option<Vec<Node>> {
    load(text, false, None).ok()
}

/// Adds advice for the usual ways in which a file stops being YAML.
pub(super) fn with_hint(mut problem: Problem, text: &str) -> Problem {
    let line = text.lines().nth(problem.line.saturating_sub(1)).unwrap_or_default();
    problem.cause += if problem.cause.contains("flow") && line.contains("${") {
        "; inside [...] or {...}, put a value with a placeholder in quotes, as in \"${id}-dev\""
    } else if line.trim_start().starts_with("{{") {
        "; a template action cannot stand among YAML's keys: use `templatePatch`, or if this is a chart, give the output of `helm template`"
    } else if line.starts_with('\t') || problem.cause.contains("found a tab") {
        "; indent with spaces, not tabs"
    } else if line.starts_with("```") {
        "; remove the Markdown fence"
    } else if text.contains('\u{a0}') {
        "; the file has non-breaking spaces, which YAML does not count as spaces"
    } else if text.contains('\0') {
        "; if the file is UTF-16 with no byte-order mark, save it as UTF-8"
    } else if problem.cause.contains("recursion") {
        "; values nest too deep"
    } else {
        ""
    };
    problem
}
