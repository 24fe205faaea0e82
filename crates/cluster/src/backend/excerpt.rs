//! The lines of a log that best explain why its program ended or hangs.

const LINES: usize = 16;
const LINE_CHARS: usize = 400;

/// The start of a Go panic or of a refused command line, since the cause comes first; otherwise the last lines.
pub fn last_words(log: &str) -> String {
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_fatal = |line: &&str| {
        ["panic: ", "fatal error: ", "SIG", "Error: unknown "].iter().any(|start| line.starts_with(start))
    };
    let first = lines.iter().position(is_fatal).unwrap_or(lines.len().saturating_sub(LINES));
    let shortened = |line: &&str| line.chars().take(LINE_CHARS).collect::<String>();
    lines.iter().skip(first).take(LINES).map(shortened).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_quoted_from_its_start() {
        let log = format!("starting\npanic: index out of range\n{}", "goroutine 7\n".repeat(500));
        assert!(last_words(&log).starts_with("panic: index out of range\ngoroutine 7"));
    }

    #[test]
    fn any_other_log_is_quoted_to_its_end() {
        let excerpt = last_words(&format!("{}disk full\n", "working\n".repeat(500)));
        assert!(excerpt.ends_with("disk full"));
        assert_eq!(excerpt.lines().count(), LINES);
    }
}
