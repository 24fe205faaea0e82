//! Keeps the values of scenarios' Secrets out of what is saved. Argo CD's messages can quote a whole manifest.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rollcheck_core::history::{Event, Want};
use serde_json::json;

/// A shorter value occurs in logs by chance, and redacting it there would reveal what it is.
const SHORTEST: usize = 6;

/// Clones share their values.
#[derive(Debug, Clone, Default)]
pub struct Secrets(Arc<RwLock<Vec<String>>>);

impl Secrets {
    /// Each value is hidden as it is, in and out of base64, line by line, and as JSON escapes it.
    pub fn add(&self, values: impl IntoIterator<Item = String>) {
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let mut forms: BTreeSet<String> = known.drain(..).collect();
        for value in values {
            let decoded =
                BASE64_STANDARD.decode(value.trim()).ok().and_then(|own| String::from_utf8(own).ok());
            for text in decoded.into_iter().chain([value]).filter(|text| text.len() >= SHORTEST) {
                forms.insert(BASE64_STANDARD.encode(&text));
                for line in text.lines().map(str::trim).filter(|line| line.len() >= SHORTEST) {
                    // A log line in JSON can quote a patch in JSON.
                    forms.extend(escaped(line).iter().flat_map(|once| escaped(once)));
                    forms.extend(escaped(line).into_iter().chain([line.to_owned()]));
                }
            }
        }
        known.extend(forms);
        // Longest first, since one value may contain another.
        known.sort_by_key(|form| std::cmp::Reverse(form.len()));
    }

    pub fn conceal(&self, text: &mut String) {
        for form in self.0.read().unwrap_or_else(PoisonError::into_inner).iter() {
            if text.contains(form) {
                *text = text.replace(form, "[redacted]");
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    pub fn conceal_event(&self, event: &mut Event) {
        event.quotations().into_iter().for_each(|text| self.conceal(text));
        // Two hidden values would compare as equal, so only the outcome of the comparison is kept.
        if let Event::Expect { about, want, got, .. } = event {
            let whole = format!("{want} {got}");
            let mut hidden = whole.clone();
            self.conceal(&mut hidden);
            if hidden != whole {
                *about = format!("whether {about} is as wanted");
                (*got, *want) = (json!(want.is_met_by(got)), Want::Is(json!(true)));
            }
        }
    }

    /// Copies every file of one directory into another, with the values redacted.
    pub fn conceal_files(&self, from: &Path, to: &Path) -> io::Result<()> {
        for entry in std::fs::read_dir(from)? {
            let entry = entry?;
            let mut copy = BufWriter::new(File::create(to.join(entry.file_name()))?);
            for line in BufReader::new(File::open(entry.path())?).lines() {
                let mut line = line?;
                self.conceal(&mut line);
                writeln!(copy, "{line}")?;
            }
            copy.flush()?;
        }
        Ok(())
    }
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
        let secrets = Secrets::default();
        secrets.add(["hunter22", "b3BlbiBzZXNhbWU=", "first line\nsay \"when\"", "true"].map(String::from));
        let mut text =
            r#"hunter22 aHVudGVyMjI= open sesame b3BlbiBzZXNhbWU= first line\nsay \"when\" true"#.to_owned();
        secrets.conceal(&mut text);
        assert_eq!(text.replace("[redacted]", "*"), r"* * * * *\n* true");
    }

    #[test]
    fn go_s_escapes_hide_nothing_from_it() {
        let secrets = Secrets::default();
        secrets.add(["p&ss\"word".to_owned()]);
        let mut text = r#"p\u0026ss\"word p\\u0026ss\\\"word"#.to_owned();
        secrets.conceal(&mut text);
        assert_eq!(text, "[redacted] [redacted]");
    }

    #[test]
    fn an_expectation_of_a_hidden_value_is_met_or_unmet_as_before() {
        let secrets = Secrets::default();
        secrets.add(["old value", "new value"].map(String::from));
        for (reading, is_met) in [("old value", false), ("new value", true)] {
            let (want, got) = (Want::Is(json!("new value")), json!(reading));
            let mut event = Event::Expect { application: None, about: "it".into(), want, got };
            secrets.conceal_event(&mut event);
            assert!(!json!(event).to_string().contains(" value"));
            assert!(matches!(event, Event::Expect { want, got, .. } if want.is_met_by(&got) == is_met));
        }
    }
}
