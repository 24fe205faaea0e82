//! What a set has said of its applications over time.

use std::collections::HashMap;
use std::ops::Range;

use crate::history::{Claim, Event, History, Record};

/// Each status that the set has claimed for the application, with its line.
fn claims<'a>(history: &'a History, name: &'a str) -> impl Iterator<Item = (usize, Option<&'a Claim>)> {
    history.records.iter().filter_map(move |(line, record)| match &record.event {
        Event::Claim { application, status } if application == name => Some((*line, status.as_ref())),
        _ => None,
    })
}

/// If the set calls the application Pending at line `at`, the line at which it began to.
pub fn pending_since(history: &History, name: &str, at: usize) -> Option<usize> {
    let (line, status) = claims(history, name).take_while(|(line, _)| *line <= at).last()?;
    (status == Some(&Claim::Pending)).then_some(line)
}

/// Whether the set's claim was Healthy before `lines`, and its first change within them is to Waiting.
pub fn is_taken_back(history: &History, name: &str, lines: Range<usize>) -> bool {
    let before = claims(history, name).take_while(|(line, _)| *line < lines.start).last();
    let next = claims(history, name).find(|(line, _)| lines.contains(line));
    matches!((before, next), (Some((_, Some(Claim::Healthy))), Some((_, Some(Claim::Waiting)))))
}

/// Whether the set sends an application back to Waiting again and again, though nothing has changed.
pub fn status_loops(history: &History) -> bool {
    let mut returns = HashMap::new();
    history.records.iter().any(|(_, Record { event, .. })| match event {
        Event::Commit { .. } | Event::Edit { .. } => {
            returns.clear();
            false
        }
        // A new application returns to Waiting once or twice on every version of Argo CD, which is no loop.
        Event::Claim { application, status: Some(Claim::Waiting) } => {
            *returns.entry(application).and_modify(|count| *count += 1).or_insert(0) > 2
        }
        _ => false,
    })
}
