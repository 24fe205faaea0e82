//! The lines that Argo CD's controllers logged around a violation.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use jiff::Timestamp;

use crate::check::Violation;
use crate::history::{Controller, Header};

const LINES: usize = 25;
const LINE_CHARS: usize = 600;
/// Argo CD logs whole seconds.
const AROUND_SECONDS: i64 = 2;

pub struct Excerpt {
    pub file: String,
    /// Each with its number in the file.
    pub lines: Vec<(usize, String)>,
}

/// What each controller logged of one run, whose neighbours share the file.
pub struct Logs<'a> {
    header: &'a Header,
    files: Vec<(String, Vec<Line>)>,
}

struct Line {
    number: usize,
    second: i64,
    text: String,
}

impl<'a> Logs<'a> {
    /// A log that is not there is left out.
    pub fn read(dir: &Path, header: &'a Header) -> Self {
        let read = |controller: Controller| {
            let name = format!("{controller}.log");
            let texts = BufReader::new(File::open(dir.join(&name)).ok()?).split(b'\n').map_while(Result::ok);
            let lines = (1..).zip(texts).filter_map(|(number, bytes)| {
                let text = Some(String::from_utf8_lossy(&bytes)).filter(|text| text.contains(&header.id))?;
                Some(Line { number, second: second_of(&text)?, text: text.into_owned() })
            });
            Some((name, lines.collect()))
        };
        Self { header, files: Controller::BOTH.into_iter().rev().filter_map(read).collect() }
    }

    /// Of the lines near `millis`, those that name the application at fault come first, and then the nearest.
    pub fn around(&self, violation: &Violation, millis: u64) -> Vec<Excerpt> {
        let second = self.header.started.as_millisecond().saturating_add_unsigned(millis) / 1000;
        let name = violation.application.as_ref().map(|short| format!("{}-{short}", self.header.id));
        let excerpt = |(file, lines): &(String, Vec<Line>)| {
            let mut near: Vec<&Line> =
                lines.iter().filter(|line| (line.second - second).abs() <= AROUND_SECONDS).collect();
            near.sort_by_key(|line| {
                (name.as_ref().is_some_and(|name| !line.text.contains(name)), (line.second - second).abs())
            });
            near.truncate(LINES);
            near.sort_by_key(|line| line.number);
            let lines = near.iter().map(|line| (line.number, line.text.chars().take(LINE_CHARS).collect()));
            (!near.is_empty()).then(|| Excerpt { file: file.clone(), lines: lines.collect() })
        };
        self.files.iter().filter_map(excerpt).collect()
    }
}

/// Argo CD 2 logs text, and 3 logs JSON.
fn second_of(line: &str) -> Option<i64> {
    let (_, rest) = line
        .split_once("time=\"")
        .filter(|(before, _)| before.is_empty())
        .or_else(|| line.rsplit_once("\"time\":\""))?;
    rest.split('"').next()?.parse().ok().map(Timestamp::as_second)
}

#[cfg(test)]
mod tests {
    use super::second_of;

    #[test]
    fn both_forms_of_log_line_give_their_time() {
        assert_eq!(second_of(r#"time="1970-01-01T00:01:00Z" level=info msg="x""#), Some(60));
        assert_eq!(second_of(r#"{"level":"info","msg":"x","time":"1970-01-01T01:00:02+01:00"}"#), Some(2));
        assert_eq!(second_of("goroutine 7 [running]:"), None);
    }
}
