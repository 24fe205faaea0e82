//! Faults that show mainly in what an `expect` reads.

use crate::faults::prelude::*;

/// Whether the `expect` is of the exit code of an `argocd` command whose output has `message`.
pub fn has_failed_saying(case: &Case, message: Message) -> bool {
    let mut earlier = case.history.records.iter().rev().skip_while(|(line, _)| *line > case.then.now.line);
    let output = earlier.find_map(|(_, record)| match &record.event {
        Event::Cli { output, .. } => Some(output),
        _ => None,
    });
    case.read(|probe| matches!(probe, Probe::ExitCode(_))).is_some()
        && output.is_some_and(|output| message.is_in(output))
}

/// The suspect's resources that have left git, and are meant to stay.
pub fn kept_resources<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Resource> {
    let resources = case.app.view.resources.iter();
    resources.filter(|resource| case.then.excuses().of(case.app, resource) == Some(Excuse::KeptSurplus))
}
