//! Keeps a user's values out of histories and logs.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rollcheck_core::history::{Event, Want};
use rollcheck_core::quote;
use rollcheck_scenario::fixture::SHORTEST_SECRET;
use serde_json::json;

/// What must not be saved of one attempt. The default is for a bundled fixture on a cluster of ours: nothing.
#[derive(Debug, Clone, Default)]
pub struct Secrets {
    /// Each form of each value of the fixture's Secrets, the longest first, since one may contain another.
    forms: Vec<String>,
    /// Whether other programs' messages may repeat something of the user's.
    is_private: bool,
}

impl Secrets {
    /// Each value is hidden as it is, in and out of base64, line by line, and as JSON escapes it.
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let mut forms = BTreeSet::new();
        for value in values {
            let decoded =
                BASE64_STANDARD.decode(value.trim()).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            for text in decoded.into_iter().chain([value]).filter(|text| text.len() >= SHORTEST_SECRET) {
                forms.insert(BASE64_STANDARD.encode(&text));
                for line in text.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SECRET) {
                    // A log line in JSON can quote a patch in JSON.
                    forms.extend(escaped(line).iter().flat_map(|once| escaped(once)));
                    forms.extend(escaped(line).into_iter().chain([line.to_owned()]));
                }
            }
        }
        let mut forms = Vec::from_iter(forms);
        forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
        Self { forms, is_private: true }
    }

    pub fn conceal(&self, text: &mut String) {
        for form in &self.forms {
            if text.contains(form) {
                *text = text.replace(form, "[redacted]");
            }
        }
    }

    /// What may be saved of another program's message.
    pub fn quote(&self, message: &str) -> String {
        let mut message = message.to_owned();
        self.conceal(&mut message);
        if self.is_private { quote::safe(&message) } else { message }
    }

    pub fn conceal_event(&self, event: &mut Event) {
        event.fixture_texts().into_iter().for_each(|text| self.conceal(text));
        event.edit_messages(|message| self.quote(message));
        if let Event::Expect { want, got, .. } = event {
            let whole = format!("{want} {got}");
            let mut hidden = whole.clone();
            self.conceal(&mut hidden);
            if hidden != whole {
                keep_outcome_only(event);
            }
        }
    }

    /// Copies what a log says of the run `id`, and on a cluster of ours also what it says of no run.
    pub fn copy_log(
        &self,
        log: impl BufRead,
        id: &str,
        is_guest: bool,
        mut copy: impl Write,
    ) -> io::Result<()> {
        for line in log.split(b'\n') {
            let mut line = String::from_utf8_lossy(&line?).into_owned();
            let is_own = line.contains(id);
            if !is_own && (is_guest || names_a_run(&line)) {
                continue;
            }
            self.conceal(&mut line);
            writeln!(copy, "{}", if is_own && !self.is_private { line } else { quote::safe(&line) })?;
        }
        copy.flush()
    }
}

/// Two hidden values would compare as equal, so an `expect` of one keeps only whether it was met.
pub fn keep_outcome_only(event: &mut Event) {
    if let Event::Expect { about, want, got, .. } = event {
        *about = format!("whether {about} is as wanted");
        (*got, *want) = (json!(want.is_met_by(got)), Want::Is(json!(true)));
    }
}

fn names_a_run(line: &str) -> bool {
    line.match_indices("rc-").any(|(at, _)| !line[..at].ends_with(char::is_alphanumeric))
}

/// The text as serde escapes it within a JSON string, and as Go does.
fn escaped(text: &str) -> [String; 2] {
    let quoted = json!(text).to_string();
    let plain = &quoted[1..quoted.len() - 1];
    [plain.to_owned(), plain.replace('&', r"\u0026").replace('<', r"\u003c").replace('>', r"\u003e")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_hidden_in_each_of_its_forms() {
        let secrets = Secrets::new(
            ["hunter22", "b3BlbiBzZXNhbWU=", "first line\nsay \"when\"", "true"].map(String::from),
        );
        let mut text =
            r#"hunter22 aHVudGVyMjI= open sesame b3BlbiBzZXNhbWU= first line\nsay \"when\" true"#.to_owned();
        secrets.conceal(&mut text);
        assert_eq!(text.replace("[redacted]", "*"), r"* * * * *\n* true");
    }

    #[test]
    fn a_log_keeps_nothing_of_other_runs_and_no_value() {
        let log = "rc-aaaaaa-web failed: {pin: 12}\nrc-bbbbbb-web failed: {pin: 34}\nfailed: {pin: 56}\n";
        let copy = |secrets: Secrets, is_guest| {
            let mut copy = Vec::new();
            secrets.copy_log(log.as_bytes(), "rc-aaaaaa", is_guest, &mut copy).unwrap();
            String::from_utf8(copy).unwrap()
        };
        assert_eq!(copy(Secrets::default(), false), "rc-aaaaaa-web failed: {pin: 12}\nfailed: {…}\n");
        assert_eq!(copy(Secrets::new([]), true), "rc-aaaaaa-web failed: {…}\n");
    }

    #[test]
    fn go_s_escapes_hide_nothing_from_it() {
        let secrets = Secrets::new(["p&ss\"word".to_owned()]);
        let mut text = r#"p\u0026ss\"word p\\u0026ss\\\"word"#.to_owned();
        secrets.conceal(&mut text);
        assert_eq!(text, "[redacted] [redacted]");
    }

    #[test]
    fn an_expectation_of_a_hidden_value_is_met_or_unmet_as_before() {
        let secrets = Secrets::new(["old value", "new value"].map(String::from));
        for (reading, is_met) in [("old value", false), ("new value", true)] {
            let (want, got) = (Want::Is(json!("new value")), json!(reading));
            let mut event = Event::Expect { application: None, probe: None, about: "it".into(), want, got };
            secrets.conceal_event(&mut event);
            assert!(!json!(event).to_string().contains(" value"));
            assert!(matches!(event, Event::Expect { want, got, .. } if want.is_met_by(&got) == is_met));
        }
    }
}
