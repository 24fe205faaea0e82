//! A violation that was seen stands, whatever cuts the run short after it.
//!
//! At the cut, one watch may be ahead of another, and an event that would excuse a violation may be missing. So a
//! violation counts as seen only if the history also shows it, with nothing unexplained, up to a point at which every
//! watch had caught up.

use std::collections::HashSet;

use super::accounting::{self, Ledger};
use super::{Judgement, Violation, judge_records};
use crate::history::{Event, History, Verdict};

/// Makes an undecided `judgement` a `violation` if one was seen. The history is usable up to `last_line`.
pub fn uphold(judgement: &mut Judgement, history: &History, last_line: usize) {
    if judgement.violations.is_empty() {
        return;
    }
    let usable = &history.records[..history.records.partition_point(|(line, _)| *line <= last_line)];
    let rest =
        usable.iter().rposition(|(_, record)| matches!(record.event, Event::Settled | Event::Expect { .. }));
    let round = usable.iter().rposition(|(_, record)| matches!(record.event, Event::BarrierEnded));
    // A round can end in the middle of a sync, whose writes have no cause yet. Then the last standstill has to do.
    let mut points = round.filter(|_| round > rest).into_iter().chain(rest);
    let Some(seen) = points.find_map(|last| violations_up_to(history, last)) else { return };
    let seen = HashSet::<_>::from_iter(seen.iter().map(Violation::identity));
    let stands = |violation: &Violation| seen.contains(&violation.identity());
    if judgement.violations.iter().any(stands) {
        judgement.violations.retain(stands);
        judgement.verdict = Verdict::Violation;
        judgement.reason = judgement
            .reason
            .take()
            .map(|cause| format!("a rule broke, and then the run was cut short: {cause}"));
    }
}

/// `None` if anything up to the record at index `last` is unexplained.
fn violations_up_to(history: &History, last: usize) -> Option<Vec<Violation>> {
    let (before, after) = history.records.split_at(last + 1);
    // A misspelt name or path is recorded only at the end, and puts every earlier reading of it in doubt.
    let misnamed = after
        .iter()
        .filter(|(_, record)| matches!(record.event, Event::Undeclared { .. } | Event::NeverMatched { .. }));
    let part =
        History { header: history.header.clone(), records: before.iter().chain(misnamed).cloned().collect() };
    let (judgement, trace, _) = judge_records(&part, before.len());
    accounting::unexplained(&part, &Ledger::new(&trace)).is_none().then_some(judgement.violations)
}
