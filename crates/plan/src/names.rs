//! What Kubernetes takes as a name and as a label.

pub fn is_name(name: &str) -> bool {
    name.len() <= 253 && name == name.to_lowercase() && name.split('.').all(|part| is_word(part, "-"))
}

pub fn is_label(key: &str, value: &str) -> bool {
    let fits = |text: &str| text.len() <= 63 && is_word(text, "-._");
    let is_key =
        key.split_once('/').map_or_else(|| fits(key), |(prefix, rest)| is_name(prefix) && fits(rest));
    is_key && (value.is_empty() || fits(value))
}

fn is_word(text: &str, inner: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(is_plain)
        && text.ends_with(is_plain)
        && text.chars().all(|letter| is_plain(letter) || inner.contains(letter))
}
