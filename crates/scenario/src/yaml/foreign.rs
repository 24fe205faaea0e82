//! Somebody else's manifests, one document at a time, read as kubectl reads them.

use super::document::with_hint;
use super::load::load;
use super::{Document, Error, Node, Problem};

/// Enough for a `kubectl get -o yaml` of a few thousand applications, or for a large chart.
pub const MAX_FOREIGN_BYTES: usize = 64 << 20;

const MAX_SEPARATORS: usize = 600_000;

/// The text of one document.
#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    pub text: &'a str,
    lines_before: usize,
}

impl<'a> Part<'a> {
    /// Splits without parsing, which is safe because a line can start with `---` only between documents.
    pub fn all(text: &'a str) -> Vec<Self> {
        let (mut parts, mut start, mut end, mut lines_before) = (Vec::new(), 0, 0, 0);
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let after = line.trim_start_matches('\u{feff}').strip_prefix("---");
            if after.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace)) {
                parts.push(Self { text: &text[start..end], lines_before });
                (start, lines_before) = (end, index);
            }
            end += line.len();
        }
        parts.push(Self { text: &text[start..], lines_before });
        parts
    }

    /// The document's kind, if an unindented `kind:` line gives it. The document is not parsed.
    pub fn kind(&self) -> Option<&'a str> {
        let word =
            self.text.lines().find_map(|line| line.strip_prefix("kind:"))?.split_whitespace().next()?;
        Some(word.trim_matches(['"', '\''])).filter(|word| word.chars().all(char::is_alphanumeric))
    }

    /// `None` if the document holds only comments.
    pub fn parse(&self, origin: &str) -> Result<Option<Document>, Error> {
        self.check_density(origin)?;
        let loaded = Document::load(origin, &self.plain(), true)
            .map_err(|error| Error { line: error.line + self.lines_before, ..error.without_values() })?;
        Ok(loaded.map(|document| document.after(self.lines_before)))
    }

    /// The parser may read a whole `[...]` or `{...}` ahead, which takes forty times its size before any limit applies.
    fn check_density(&self, origin: &str) -> Result<(), Error> {
        if self.text.bytes().filter(|byte| b",[{".contains(byte)).count() <= MAX_SEPARATORS {
            return Ok(());
        }
        Err(Error::new(
            origin,
            self.lines_before + 1,
            format!("this document has over {MAX_SEPARATORS} commas and brackets; split it"),
        ))
    }

    /// Gives `take` the document's object, or each object of a `List`. An error quotes no line, which could hold a secret.
    pub fn each_object(&self, origin: &str, mut take: impl FnMut(Node)) -> Result<(), Error> {
        let failed = |problem: Problem| Error::new(origin, problem.line + self.lines_before, problem.cause);
        let roots = load(&self.plain(), true, Some(&mut take))
            .map_err(|problem| failed(with_hint(problem, self.text)))?;
        roots.into_iter().filter(|root| root.get("items").is_none()).for_each(take);
        Ok(())
    }

    /// Files that were joined with `cat` keep their byte-order marks, and a `%YAML` line belongs to the next document.
    fn plain(&self) -> String {
        let lines = self.text.split_inclusive('\n').map(|line| line.trim_start_matches('\u{feff}'));
        lines.map(|line| if line.starts_with("%YAML") { "\n" } else { line }).collect()
    }
}
