//! Quotes the messages of Argo CD, Kubernetes, Helm and Kustomize without the user's values.
//!
//! Those programs repeat their input in their errors, in forms that nobody can list. So a quotation is built from what
//! is known to be safe: the [words](vocabulary) that errors are made of, and [names](names) where a message has them.
//! Anything else becomes `…`. Every command that shows or saves such a message gets it from here.

mod log;
mod names;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

const GAP: &str = "…";
/// A long message is a chain of causes, in which the last says most.
const HEAD_CHARS: usize = 120;
const TAIL_CHARS: usize = 330;

/// Patterns with their replacements, applied first. They are for legibility: safety does not depend on them.
const TIDYING: &[(&str, &str)] = &[
    // The other codes say that a part of the cluster was unreachable.
    (r"rpc error: code = (Unknown|Internal|InvalidArgument|FailedPrecondition|NotFound) desc = ", ""),
    (r"(Failed to load target state: )?failed to generate manifest for source \d+ of \d+: ", ""),
    (r"Manifest generation error \(cached\): |unable to generate Applications of ApplicationSet: ", ""),
    (r"(?s)`(helm \w+|kustomize \w+) .*` failed", "$1 failed"),
    (r"(?s)(failed to parse template|failed to execute go template) .*: template: \w*:", "$1: line "),
    (r"(?s)\s*Use --debug flag to render.*", ""),
    (r" \(e\.g\. .*?regex used for validation is '[^']*'\)", ""),
    (r"`(git [a-z-]+) [^`]*` failed", "$1 failed"),
    (r"([a-z])\(s\)", "${1}s"),
    (r#"resid\.ResId\{[^}]*Kind:"(\w+)"[^}]*\}, Name:"([^"]*)"[^}]*\}"#, "$1/$2"),
    (r"error reading applicationset from file \S+: (error unmarshalling \w+: )?", ""),
    (r"<path to cached source>", "."),
    (r"\.\[no(Grp|Ver|Ns)\]", ""),
    // These quotes hold a further message, and no literal.
    (r#"(err=|message: |-> )'|(desc = )""#, "$1$2"),
    (r#"(SSH agent: )"(SSH [^"]*)""#, "$1$2"),
    // Kyverno writes its causes as YAML, which doubles the quotes within them.
    (r"''([[:word:]./-]+)''", "'$1'"),
    (r"(?s): '(validation (?:error|failure):.*?)'(\n|$)", ": $1$2"),
    (r"(with params|ApplicationSet:) (map)?\[", "$1 ["),
];

/// A message on one line, and of a readable length.
pub fn brief(message: &str) -> String {
    let line = Vec::from_iter(safe(message).split_whitespace()).join(" ");
    let letters = Vec::from_iter(line.chars());
    if letters.len() <= HEAD_CHARS + TAIL_CHARS {
        return line;
    }
    let (head, tail) = (&letters[..HEAD_CHARS], &letters[letters.len() - TAIL_CHARS..]);
    format!("{}{GAP}{}", String::from_iter(head), String::from_iter(tail))
}

/// The messages whose quotations leave something out, for a user who asks to see them whole.
#[derive(Debug, Clone, Default)]
pub struct Withheld(BTreeMap<String, String>);

impl Withheld {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Like [`brief`], and keeps the message.
    pub fn brief(&mut self, message: &str) -> String {
        let quotation = brief(message);
        if quotation.contains(GAP) {
            self.0.insert(message.to_owned(), quotation.clone());
        }
        quotation
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Each whole message, with its quotation.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }
}

/// The whole length of a message, of a command's output or of a log, with its line breaks.
pub fn safe(text: &str) -> String {
    let lines = Vec::from_iter(text.split('\n'));
    // A line of a log stands alone, while a message may quote a document of many lines.
    let parts = lines.chunk_by(|one, next| !log::is_line(one) && !log::is_line(next));
    Vec::from_iter(parts.map(|lines| log::line(lines[0]).unwrap_or_else(|| prose(&lines.join("\n")))))
        .join("\n")
}

fn prose(message: &str) -> String {
    static TIDY: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        TIDYING.iter().filter_map(|(pattern, with)| Some((Regex::new(pattern).ok()?, *with))).collect()
    });
    let mut message = Cow::from(message);
    for (pattern, with) in TIDY.iter() {
        if let Cow::Owned(tidied) = pattern.replace_all(&message, *with) {
            message = tidied.into();
        }
    }
    let mut quotation = Quotation { done: String::new(), rest: &message, unclosed: Vec::new() };
    while let Some(next) = quotation.rest.chars().next() {
        quotation.advance(next);
    }
    quotation.done
}

struct Quotation<'a> {
    done: String,
    rest: &'a str,
    /// Quotes and brackets that were once left open. They are not searched for again, which would take quadratic time.
    unclosed: Vec<char>,
}

impl<'a> Quotation<'a> {
    fn advance(&mut self, next: char) {
        if let Some(length) = self.enclosed(next) {
            let whole = self.take(length);
            self.literal(&whole[..1], &whole[1..length - 1], &whole[length - 1..]);
        } else if is_separator(next) || next == '…' {
            let separator = self.take(next.len_utf8());
            self.done.push_str(if next.is_control() && next != '\n' { " " } else { separator });
        } else {
            let length = word_length(self.rest);
            let word = self.take(length);
            self.word(word);
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// The length of the quoted text, list or document that begins here.
    fn enclosed(&mut self, open: char) -> Option<usize> {
        let follows_a_word = self.done.ends_with(|letter: char| !is_separator(letter) && letter != ':');
        let close = match open {
            '"' | '\'' | '`' if !follows_a_word => open,
            '{' => '}',
            // Kubernetes puts brackets around several causes.
            '[' if !self.done.ends_with("invalid: ") => ']',
            _ => return None,
        };
        if self.unclosed.contains(&open) {
            return None;
        }
        let (mut depth, mut is_escaped) = (1, false);
        let end = self.rest.char_indices().skip(1).find(|(at, letter)| {
            let is_apostrophe = *letter == '\'' && self.rest[at + 1..].starts_with(char::is_alphanumeric);
            if *letter == close && !is_escaped && !is_apostrophe {
                depth -= 1;
            } else if *letter == open && open != close {
                depth += 1;
            }
            is_escaped = *letter == '\\' && !is_escaped;
            depth == 0
        });
        self.unclosed.extend(end.is_none().then_some(open));
        end.map(|(at, _)| at + 1)
    }

    fn literal(&mut self, open: &str, inside: &str, close: &str) {
        self.done.push_str(open);
        let is_syntax = inside.len() <= 2 && inside.chars().all(|letter| letter.is_ascii_punctuation());
        let name = names::kept(&self.done, inside, &format!("{close}{:.60}", self.rest));
        self.done.push_str(if is_syntax { inside } else { name.as_deref().unwrap_or(GAP) });
        self.done.push_str(close);
    }

    fn word(&mut self, word: &str) {
        // Even a plain word is a value after `=`.
        let is_assigned = self.done.ends_with('=')
            && !self.done.ends_with("err=")
            && !["value", "true", "false"].contains(&word);
        if vocabulary::is_small_number(word) || !is_assigned && vocabulary::has(word) {
            return self.done.push_str(word);
        }
        match names::kept(&self.done, word, self.rest) {
            Some(name) => self.done.push_str(&name),
            None if self.done.trim_end().ends_with(GAP) => self.done.truncate(self.done.trim_end().len()),
            None => self.done.push_str(GAP),
        }
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control() || "\"'`[]{}()<>,;=|".contains(letter)
}

/// A word ends before the punctuation of its sentence. A URL runs on to the next space, since its login may hold anything.
fn word_length(text: &str) -> usize {
    let is_apostrophe = |at: usize| {
        ["'t ", "'s "].iter().any(|ending| text[at..].starts_with(ending)) && text[..at].len() < 8
    };
    let end = |is_end: &dyn Fn(usize, char) -> bool| {
        text.char_indices().find(|(at, letter)| is_end(*at, *letter)).map_or(text.len(), |(at, _)| at)
    };
    let mut word = &text[..end(&|at, letter| is_separator(letter) && !is_apostrophe(at))];
    if word.contains("://") {
        word = text[..end(&|_, letter| letter.is_whitespace())]
            .trim_end_matches(['"', '\'', ')', ',', ':', '.']);
    }
    match word.trim_end_matches(['.', ':', '!', '?']).len() {
        0 => word.len(),
        length => length,
    }
}
