//! What a set has said of its applications over time.

use std::collections::HashMap;

use crate::history::{Event, History, Record};

/// The line since which the application has been called Pending, if it is at line `at`.
pub fn pending_since(history: &History, name: &str, at: usize) -> Option<usize> {
    let mut earlier = history.records.iter().rev().skip_while(|(line, _)| *line > at);
    let (line, status) = earlier.find_map(|(line, record)| match &record.event {
        Event::Claim { application, status } if application == name => Some((*line, status.as_deref())),
        _ => None,
    })?;
    (status == Some("Pending")).then_some(line)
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
        Event::Claim { application, status } if status.as_deref() == Some("Waiting") => {
            *returns.entry(application).and_modify(|count| *count += 1).or_insert(0) > 2
        }
        _ => false,
    })
}
