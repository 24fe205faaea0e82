//! What a set has said of its applications over time.

use std::collections::HashMap;
use std::ops::Range;

use crate::history::{Claim, Event, History, Record};

/// What the set has called the application, each time with its line.
fn claims<'a>(history: &'a History, name: &'a str) -> impl Iterator<Item = (usize, Option<&'a Claim>)> {
    history.records.iter().filter_map(move |(line, record)| match &record.event {
        Event::Claim { application, status } if application == name => Some((*line, status.as_ref())),
        _ => None,
    })
}

/// The line since which the application has been called Pending, if it is at line `at`.
pub fn pending_since(history: &History, name: &str, at: usize) -> Option<usize> {
    let (line, status) = claims(history, name).take_while(|(line, _)| *line <= at).last()?;
    (status == Some(&Claim::Pending)).then_some(line)
}

/// Whether the application is called Healthy where these lines begin, and next, within them, Waiting.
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
        // A new application goes back once or twice on any version.
        Event::Claim { application, status: Some(Claim::Waiting) } => {
            *returns.entry(application).and_modify(|count| *count += 1).or_insert(0) > 2
        }
        _ => false,
    })
}
