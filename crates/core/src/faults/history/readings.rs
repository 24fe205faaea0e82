//! Faults that show mainly in what an `expect` reads.

use crate::faults::prelude::*;

/// Whether the `expect` is of the exit code of an `argocd` command whose output has `words`.
pub fn has_failed_saying(case: &Case, words: &str) -> bool {
    let mut earlier = case.history.records.iter().rev().skip_while(|(line, _)| *line > case.then.now.line);
    let output = earlier.find_map(|(_, record)| match &record.event {
        Event::Cli { output, .. } => Some(output),
        _ => None,
    });
    case.read(|probe| matches!(probe, Probe::ExitCode(_))).is_some()
        && output.is_some_and(|output| output.contains(words))
}

pub fn kept<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Resource> {
    case.app
        .view
        .resources
        .iter()
        .filter(|resource| case.then.excuses().of(case.app, resource) == Some(Excuse::KeptSurplus))
}
