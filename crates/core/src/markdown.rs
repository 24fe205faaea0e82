//! Users' text in Markdown.

pub fn row(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

/// Keeps users' text on one line, and stops it from being read as Markdown.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if "\\`*_[]<>|&~#!$@".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}
