//! Suggestions for misspelt names.

/// Suggests the candidate nearest to `word`, if the two are close enough for `word` to be a typo.
pub fn did_you_mean<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let word = word.to_lowercase();
    let tolerance = word.len().div_ceil(3);
    let distances = candidates.into_iter().filter_map(|candidate| {
        let name = candidate.as_ref().to_lowercase();
        let distance = if name.ends_with(&format!("/{word}")) {
            0
        } else if name.len().abs_diff(word.len()) <= tolerance {
            strsim::osa_distance(&word, &name)
        } else {
            return None;
        };
        (distance <= tolerance).then_some((distance, candidate))
    });
    let (_, nearest) = distances.min_by_key(|(distance, _)| *distance)?;
    Some(format!("did you mean `{}`?", nearest.as_ref()))
}

/// Whether `word` is `other` with its case or one letter wrong. Names that are meant to differ, such as `source` and
/// `sources` or `key1` and `key2`, are not.
pub fn is_slip(word: &str, other: &str) -> bool {
    const SHORTEST: usize = 5;
    let [one, another] = [word, other].map(|name| name.to_lowercase().replace(char::is_numeric, ""));
    word != other && word.eq_ignore_ascii_case(other)
        || one.len().max(another.len()) >= SHORTEST
            && !(one.starts_with(&another) || another.starts_with(&one))
            && strsim::osa_distance(&one, &another) == 1
}

/// Joins the first few names with commas, and counts the rest.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const MOST: usize = 8;
    let names: Vec<S> = names.into_iter().collect();
    let shown = names.iter().take(MOST).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > MOST { format!("{shown} and {} more", names.len() - MOST) } else { shown }
}

/// A length of time in its largest unit that gives at least 2, such as `3 min`.
pub fn duration(seconds: u64) -> String {
    let units = [(86_400, "days"), (3_600, "h"), (60, "min")];
    let (length, unit) = units.into_iter().find(|(length, _)| seconds >= 2 * length).unwrap_or((1, "s"));
    format!("{} {unit}", seconds / length)
}
