//! The words that errors are made of.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Common words of the errors of Argo CD, Kubernetes, Helm and Kustomize, and of Kubernetes' fields. Add any that a
/// message lacks, unless people choose it as a password.
static WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("words.txt").split_whitespace().collect());

/// People make passwords such as `my-secret-value` of these, so they count only alone.
const ONLY_ALONE: [&str; 4] = ["secret", "password", "token", "a"];

/// Whether it is a known word, or is made of them as `ComparisonError`, `--enable-helm` and `limits.cpu` are.
pub fn has(word: &str) -> bool {
    let is_known = |part: &str| {
        WORDS.contains(part) || part.strip_suffix('s').is_some_and(|singular| WORDS.contains(singular))
    };
    let is_part = |part: &str| is_known(part) && !ONLY_ALONE.contains(&part) || is_api_version(part);
    let is_compound = |piece: &str| {
        is_part(&piece.to_lowercase()) || humps(piece).all(|hump| is_part(&hump.to_lowercase()))
    };
    is_known(&word.to_lowercase()) || word.split(['-', '_', '.', '/', ':', '!', '*', '&']).all(is_compound)
}

/// A count, a line's number or a quantity. A longer number may be a PIN.
pub fn is_small_number(word: &str) -> bool {
    let number = word.trim_start_matches('#');
    let unit = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (1..=3).contains(&(number.len() - unit.len()))
        && ["", "%", "m", "s", "ms", "h", "Ki", "Mi", "Gi", "Ti"].contains(&unit)
}

fn is_api_version(part: &str) -> bool {
    part.len() > 1
        && part.starts_with('v')
        && ["", "alpha", "beta"].contains(&part[1..].trim_matches(|letter: char| letter.is_ascii_digit()))
        && part.bytes().filter(u8::is_ascii_digit).count() <= 2
}

/// Splits `HTTPRouteSpec` into `HTTP`, `Route` and `Spec`.
fn humps(word: &str) -> impl Iterator<Item = &str> {
    let bytes = word.as_bytes();
    let starts = (1..bytes.len()).filter(|at| {
        bytes[*at].is_ascii_uppercase()
            && (bytes[at - 1].is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    });
    let mut start = 0;
    starts
        .chain([word.len()])
        .filter(|end| *end > 0)
        .map(move |end| &word[std::mem::replace(&mut start, end)..end])
}
