//! The lines that Argo CD's controllers logged around a violation.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use jiff::Timestamp;
use rollcheck_core::check::Violation;
use rollcheck_core::history::{Controller, Event, History};

const LINES: usize = 25;
const LINE_CHARS: usize = 600;
/// Argo CD logs whole seconds.
const AROUND_SECONDS: i64 = 2;

pub struct Excerpt {
    pub file: String,
    /// Each with its number in the file.
    pub lines: Vec<(usize, String)>,
}

/// Each controller's log lines about one run. The files also hold the lines of other runs.
pub struct Logs<'a> {
    history: &'a History,
    files: Vec<(String, Vec<Line>)>,
}

struct Line {
    number: usize,
    second: i64,
    text: String,
    shape: String,
}

impl<'a> Logs<'a> {
    /// A log that is not there is left out.
    pub fn read(dir: &Path, history: &'a History) -> Self {
        let header = &history.header;
        let read = |controller: Controller| {
            let name = format!("{controller}.log");
            let texts = BufReader::new(File::open(dir.join(&name)).ok()?).split(b'\n').map_while(Result::ok);
            let lines = (1..).zip(texts).filter_map(|(number, bytes)| {
                let text = Some(String::from_utf8_lossy(&bytes)).filter(|text| text.contains(&header.id))?;
                Some(Line { number, second: second_of(&text)?, shape: shape(&text), text: text.into_owned() })
            });
            Some((name, lines.collect()))
        };
        Self { history, files: Controller::BOTH.into_iter().rev().filter_map(read).collect() }
    }

    /// The lines from the first event that a violation cites to the last. Lines that name a cited application are kept
    /// first, and then the rarest, since a controller repeats most lines on every pass but logs a change of state once.
    pub fn around(&self, violation: &Violation) -> Vec<Excerpt> {
        self.between(&violation.lines, violation.application.as_deref())
    }

    /// The same, from the start of the last step to the end of the run.
    pub fn of_last_step(&self) -> Vec<Excerpt> {
        let records = &self.history.records;
        let step = records.iter().rfind(|(_, record)| matches!(record.event, Event::Step { .. }));
        self.between(&Vec::from_iter(step.into_iter().chain(records.last()).map(|(line, _)| *line)), None)
    }

    fn between(&self, lines: &[usize], application: Option<&str>) -> Vec<Excerpt> {
        let (header, cited) =
            (&self.history.header, lines.iter().filter_map(|line| self.history.record(*line)));
        let seconds = cited
            .clone()
            .map(|record| header.started.as_millisecond().saturating_add_unsigned(record.t) / 1000);
        let (Some(first), Some(last)) = (seconds.clone().min(), seconds.max()) else { return Vec::new() };
        let seen = cited.filter_map(|record| {
            if let Event::Application(view) = &record.event { Some(view.name.clone()) } else { None }
        });
        let names: Vec<String> =
            seen.chain(application.map(|short| format!("{}-{short}", header.id))).collect();
        let excerpt = |(file, lines): &(String, Vec<Line>)| {
            let mut distinct = HashMap::<&str, (usize, &Line)>::new();
            for line in lines
                .iter()
                .filter(|line| (first - AROUND_SECONDS..=last + AROUND_SECONDS).contains(&line.second))
            {
                distinct.entry(&line.shape).or_insert((0, line)).0 += 1;
            }
            let mut near: Vec<_> = distinct.into_values().collect();
            near.sort_by_key(|(count, line)| {
                (!names.iter().any(|name| line.text.contains(name)), *count, line.number)
            });
            near.truncate(LINES);
            near.sort_by_key(|(_, line)| line.number);
            let lines =
                near.iter().map(|(_, line)| (line.number, line.text.chars().take(LINE_CHARS).collect()));
            (!near.is_empty()).then(|| Excerpt { file: file.clone(), lines: lines.collect() })
        };
        self.files.iter().filter_map(excerpt).collect()
    }
}

/// A line without its time and its timings. Digits within a name stay.
fn shape(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    words.filter(|word| !word.starts_with(char::is_numeric)).collect::<Vec<_>>().join(" ")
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
    fn a_change_of_state_is_not_crowded_out_by_what_is_logged_on_every_pass() {
        let history = include_bytes!("../../tests/samples/format-1/history-stalled.jsonl");
        let (history, dir) = (super::History::parse(history).unwrap(), tempfile::tempdir().unwrap());
        let violation = rollcheck_core::judge(&history).violations.remove(0);
        let (id, t) = (&history.header.id, history.record(violation.lines[0]).unwrap().t);
        let time = history.header.started + std::time::Duration::from_millis(t);
        let line = |words: String| format!("time=\"{time}\" msg=\"{words}\"\n");
        let mut log: Vec<_> = (0..90).map(|pass| line(format!("step 2: [{id}-prod] in {pass} ms"))).collect();
        log.insert(60, line(format!("{id}-dev moved to Pending")) + &line("rc-others-dev moved".into()));
        std::fs::write(dir.path().join("applicationset-controller.log"), log.concat()).unwrap();
        let excerpts = super::Logs::read(dir.path(), &history).around(&violation);
        assert_eq!(Vec::from_iter(excerpts[0].lines.iter().map(|(number, _)| *number)), [1, 61]);
    }

    #[test]
    fn both_forms_of_log_line_give_their_time() {
        assert_eq!(second_of(r#"time="1970-01-01T00:01:00Z" level=info msg="x""#), Some(60));
        assert_eq!(second_of(r#"{"level":"info","msg":"x","time":"1970-01-01T01:00:02+01:00"}"#), Some(2));
        assert_eq!(second_of("goroutine 7 [running]:"), None);
    }
}
