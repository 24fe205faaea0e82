//! Argo CD's globs, which are those of the Go library gobwas/glob. A pattern that cannot be read matches nothing.

use regex::Regex;

/// `*` and `?` match any character.
pub fn matches(pattern: &str, text: &str) -> bool {
    matches_with(pattern, text, false)
}

/// `*` and `?` stop at a slash, and `**` does not.
pub fn matches_path(pattern: &str, text: &str) -> bool {
    matches_with(pattern, text, true)
}

/// A pattern between slashes is a regular expression.
pub(crate) fn matches_or_regex(pattern: &str, text: &str) -> bool {
    match pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        Some(regex) => Regex::new(regex).is_ok_and(|regex| regex.is_match(text)),
        None => matches(pattern, text),
    }
}

fn matches_with(pattern: &str, text: &str, stops_at_slash: bool) -> bool {
    // Compiling is slow, and most patterns are a name or a prefix.
    let stem = pattern.strip_suffix('*').unwrap_or(pattern);
    if !stem.contains(['*', '?', '[', '{', '\\']) {
        let fits = |rest: &str| rest.is_empty() || stem != pattern && !(stops_at_slash && rest.contains('/'));
        return text.strip_prefix(stem).is_some_and(fits);
    }
    let any = if stops_at_slash { "[^/]" } else { "." };
    let (mut regex, mut letters) = (String::new(), pattern.chars().peekable());
    let (mut is_in_class, mut braces) = (false, 0);
    while let Some(letter) = letters.next() {
        let literal = |letter: char| regex::escape(&letter.to_string());
        regex += &match letter {
            '\\' => letters.next().map(literal).unwrap_or_default(),
            '-' | ']' if is_in_class => {
                is_in_class = letter == '-';
                letter.to_string()
            }
            _ if is_in_class => literal(letter),
            '[' => {
                is_in_class = true;
                if letters.next_if_eq(&'!').is_some() { "[^" } else { "[" }.to_owned()
            }
            '*' if letters.next_if_eq(&'*').is_some() => ".*".to_owned(),
            '*' => format!("{any}*"),
            '?' => any.to_owned(),
            '{' => {
                braces += 1;
                "(?:".to_owned()
            }
            ',' if braces > 0 => "|".to_owned(),
            '}' if braces > 0 => {
                braces -= 1;
                ")".to_owned()
            }
            _ => literal(letter),
        };
    }
    Regex::new(&format!("^{regex}$")).is_ok_and(|regex| regex.is_match(text))
}
