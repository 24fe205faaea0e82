//! Mistakes in a file: a [`Problem`] knows only its line, and an [`Error`] also names the file.

use rollcheck_core::spelling::did_you_mean;

/// How [`super::Node::expected`] begins to quote a value.
const FOUND_TEXT: &str = ", found `";

/// A mistake in a file, shown as `file:line: cause`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{origin}:{line}: {cause}")]
pub struct Error {
    pub origin: String,
    pub line: usize,
    pub cause: String,
    /// The line's text, where it is safe to show.
    pub text: Option<String>,
}

impl Error {
    pub fn new(origin: &str, line: usize, cause: impl Into<String>) -> Self {
        Self { origin: origin.to_owned(), line, cause: cause.into(), text: None }
    }

    /// For a file that may hold a user's values: the error says where, and quotes nothing but keys.
    pub fn without_values(self) -> Self {
        let cause =
            self.cause.split_once(FOUND_TEXT).map(|(expected, _)| format!("{expected}, found another value"));
        Self { text: None, cause: cause.unwrap_or(self.cause), ..self }
    }
}

/// A mistake at a node. [`super::Document::locate`] turns it into an [`Error`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Problem {
    pub(super) line: usize,
    excerpt: Option<String>,
    pub cause: String,
}

impl Problem {
    /// Narrows the line down to where `excerpt` is, for a value that spans many lines.
    pub fn near(self, excerpt: &str) -> Self {
        Self { excerpt: Some(excerpt.to_owned()), ..self }
    }

    pub(super) fn at(line: usize, cause: String) -> Self {
        Self { line, excerpt: None, cause }
    }

    pub(super) fn locate(self, origin: &str, text: &str) -> Error {
        let from_start = || text.lines().skip(self.line.saturating_sub(1));
        let offset = self
            .excerpt
            .and_then(|excerpt| from_start().position(|line| line.contains(&excerpt)))
            .unwrap_or(0);
        // Errors end up in the logs of CI jobs, and no credential should.
        let has_login = |line: &str| line.contains("://") && line.contains('@');
        let is_safe = |line: &&str| !text.to_lowercase().contains("secret") && !has_login(line);
        let text = from_start().nth(offset).filter(is_safe).map(str::to_owned);
        Error { text, ..Error::new(origin, self.line + offset, self.cause) }
    }
}

impl serde::de::Error for Problem {
    fn custom<T: std::fmt::Display>(cause: T) -> Self {
        Self::at(1, cause.to_string())
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::at(1, unknown("value", word, known))
    }
}

/// Says that `word` is unknown, and suggests the nearest of `known`, or else lists them all.
pub(super) fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let advice = did_you_mean(word, known).unwrap_or_else(|| format!("use one of: {}", known.join(", ")));
    format!("unknown {what} `{word}`; {advice}")
}
