//! The known faults behind the rules that look at one application's syncs, whatever its place in a rollout.

use super::faults::{self, Fault};
use crate::check::Violation;
use crate::history::Rule;
use crate::trace::{ApplicationHistory, End, Moment, Origin, Trace};

pub fn fault(violation: &Violation, trace: &Trace, app: &ApplicationHistory) -> Option<Fault> {
    let is_cited = |at: Moment| violation.lines.contains(&at.line);
    let cited = app
        .operations
        .iter()
        .position(|operation| is_cited(operation.at))
        .map(|index| (index, &app.operations[index]));
    match (violation.rule, cited) {
        (Rule::Loop, Some((_, first))) => {
            let has_failed = matches!(first.end, Some(End::Failed | End::Excused));
            (first.origin == Origin::Rollout && has_failed).then_some(faults::RETRIED)
        }
        (Rule::Loop, None) => violation.message.starts_with("the set changes").then_some(faults::SPINS),
        (Rule::Hooks, Some((index, operation))) => {
            let (before, first) =
                (app.operations[..index].last()?.sync_results.last()?, operation.sync_results.first()?);
            (!first.keys.is_empty() && first.keys == before.keys).then_some(faults::STALE_RESULT)
        }
        (Rule::Hooks, None) => {
            let mut writes =
                app.operations.iter().flat_map(|operation| operation.listed_writes(&trace.objects));
            let earlier = writes.find(|applied| is_cited(applied.write.at))?;
            // Only an object that existed before the sync has an older state to be mistaken for its new one.
            let life = trace.objects.life(earlier.key)?;
            (earlier.write.marks.hook.is_none() && life.existed_at(earlier.write.rv))
                .then_some(faults::STALE_HEALTH)
        }
        (Rule::Unasked, Some((_, operation))) => app
            .deletions
            .iter()
            .any(|(from, until)| (*from..*until).contains(&operation.rv))
            .then_some(faults::DELETED),
        _ => None,
    }
}
