//! Judges a history. Each rule has its own file, and `accounting` has the further conditions for a `pass`.

mod accounting;
mod backwards;
mod causes;
pub(crate) mod collateral;
mod containers;
mod cut_short;
mod declared;
mod expect;
mod findings;
pub(crate) mod hooks;
pub(crate) mod loops;
mod max_update;
mod notes;
mod order;
mod outage;
pub(crate) mod progress;
pub(crate) mod prune;
mod rollout_syncs;
pub(crate) mod termination;
pub(crate) mod unasked;
mod unmatched;
mod violation;
pub(crate) mod waves;
mod window;

#[cfg(any(test, feature = "scene"))]
#[path = "tests/scene.rs"]
pub mod scene;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::HashSet;

pub use findings::Judged;
pub(crate) use violation::Promise;
pub use violation::{Violation, moment_of, seconds};

use self::accounting::{Ledger, integrity};
use self::findings::Findings;
use self::rollout_syncs::RolloutSyncs;
use crate::history::{Ending, Event, History, Verdict};
use crate::trace::{ClusterState, Moment, Trace};

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// If the verdict is `inconclusive` or `error`, these come from the usable part of the history.
    pub violations: Vec<Violation>,
    /// Why the verdict is neither `pass` nor `violation`, or why the run was cut short after a violation.
    pub reason: Option<String>,
    /// What a `wait` still lacked when Argo CD was shown to be at rest, if that ended the run.
    pub unreached: Option<String>,
    pub judged: Judged,
    /// Applications that went on only after a nudge, where Argo CD would have waited for a timer of its own.
    pub nudged: Vec<String>,
    /// What the run left undone though no rule forbids it, in sentences. Empty unless it ended settled.
    pub notes: Vec<String>,
}

/// What replaying a history found, besides violations.
#[derive(Default)]
struct Replay<'a> {
    ending: Option<&'a Ending>,
    /// Why the record cannot be trusted.
    flaw: Option<String>,
    /// Whether the flaw is in the file, and not a failure during the run.
    is_altered: bool,
    is_settled: bool,
    last_settled: Moment,
    /// Whether an application was ever seen to wait, at a standstill, for a step, a gate or a window.
    has_held: bool,
    overlooked: Option<String>,
}

/// Applies every rule. No violation has a fault yet: [`crate::judge`] adds those, from the trace that this returns.
pub(crate) fn apply_rules(history: &History) -> (Judgement, Trace) {
    let (mut judgement, trace, replay) = judge_records(history, history.records.len());
    if replay.is_cut_short() {
        cut_short::uphold(&mut judgement, history, trace.now.line);
    }
    (judgement, trace)
}

impl Replay<'_> {
    fn is_cut_short(&self) -> bool {
        let has_ended =
            matches!(self.ending, Some(Ending::Finished | Ending::Unreached { .. } | Ending::Crashed { .. }));
        !self.is_altered && (self.flaw.is_some() || !has_ended)
    }
}

/// Judges the first `count` records.
fn judge_records(history: &History, count: usize) -> (Judgement, Trace, Replay<'_>) {
    let (mut trace, mut findings) = (Trace::new(history.header.clone()), Findings::default());
    let replay = replay(history, count, &mut trace, &mut findings);

    let (rollout_syncs, ledger) = (RolloutSyncs::new(&trace), Ledger::new(&trace));
    order::check(&rollout_syncs, &mut findings);
    progress::check_wakes(&trace, &mut findings);
    max_update::check(&rollout_syncs, &mut findings);
    unmatched::check(&rollout_syncs, &mut findings);
    window::check(&ledger, &mut findings);
    prune::check_deletions(&ledger, &mut findings);
    waves::check(&trace, &mut findings);
    termination::check_endings(&trace, &mut findings);
    backwards::check(&trace, &mut findings);
    hooks::check(&trace, &mut findings);
    unasked::check(&trace, &mut findings);
    unasked::check_writes(&ledger, &mut findings);

    // A crash cuts the watches off, so some writes will lack a cause. That must not put the crash itself in doubt.
    let is_whole = matches!(replay.ending, Some(Ending::Finished | Ending::Unreached { .. }));
    let unexplained = is_whole.then(|| accounting::unexplained(history, &ledger)).flatten();
    let unproven = || accounting::unproven(history, &rollout_syncs, &findings.judged, replay.has_held);
    let unreached = match replay.ending {
        Some(Ending::Unreached { state }) if replay.is_settled => {
            let doubt = replay.flaw.as_ref().or(unexplained.as_ref()).or(replay.overlooked.as_ref());
            (doubt.is_none() && unproven().is_none()).then(|| state.clone())
        }
        _ => None,
    };
    let (verdict, reason) = conclude(&replay, unexplained, !findings.violations.is_empty(), unproven);

    // A violation shows again at every later standstill, so report only its first occurrence.
    let Findings { mut violations, judged } = findings;
    violations.sort_by_key(|violation| violation.lines.iter().max().copied());
    let mut seen = HashSet::new();
    violations.retain(|violation| seen.insert(violation.identity()));
    let nudged = progress::nudged(&trace);
    let has_settled = is_whole && replay.is_settled && replay.flaw.is_none();
    let notes = if has_settled { notes::of(&ledger, &violations) } else { Vec::new() };
    (Judgement { verdict, violations, reason, unreached, judged, nudged, notes }, trace, replay)
}

/// Folds the usable part of the history into `trace`, and judges each standstill and expectation on the way.
fn replay<'a>(history: &'a History, count: usize, trace: &mut Trace, findings: &mut Findings) -> Replay<'a> {
    let (mut replay, mut sequence) = (Replay::default(), integrity::Sequence::new(&history.header));
    for (index, (line, record)) in history.records.iter().enumerate().take(count) {
        if let Err(flaw) = sequence.admit(record, trace) {
            replay.flaw = Some(format!("line {line} {flaw}, so the history is not as it was recorded"));
            replay.is_altered = true;
            break;
        }
        let complaint = outage::complaint(&record.event, trace);
        trace.push(*line, record);
        match &record.event {
            Event::Step { .. } => replay.is_settled = false,
            Event::Settled => match trace.cluster_state() {
                ClusterState::Moving => {
                    replay.flaw =
                        Some(format!("line {line} claims a standstill that the events do not show"));
                    replay.is_altered = true;
                }
                // A controller that is kept from hearing of something cannot be blamed for standing still.
                _ if !trace.lags.is_empty() => {}
                still => {
                    replay.is_settled = true;
                    replay.has_held |= accounting::holds_an_application(trace);
                    replay.overlooked = replay.overlooked.or_else(|| accounting::overlooked(trace));
                    prune::check_surplus(trace, findings);
                    window::count_held(trace, findings);
                    progress::check(trace, still, findings);
                    termination::check_hangs(trace, still, findings);
                    hooks::check_leftovers(trace, findings);
                    loops::check(trace, findings);
                    collateral::check(trace, replay.last_settled, findings);
                    replay.last_settled = trace.now;
                }
            },
            Event::Expect { application, about, want, got, .. } => {
                expect::check(trace, application.as_deref(), about, want, got, findings);
            }
            _ if let Some(complaint) = complaint => {
                replay.flaw = Some(format!(
                    "Argo CD could not reach a part of the cluster at line {line}: {complaint}"
                ));
                replay.ending = history.records.iter().find_map(|(_, record)| match &record.event {
                    Event::End { ending } => Some(ending),
                    _ => None,
                });
                break;
            }
            Event::Gap { stream, cause } => {
                replay.flaw = Some(format!("the watch of {stream} lost events at line {line}: {cause}"));
                break;
            }
            Event::End { ending } => {
                if let Ending::Crashed { controller, log } = ending {
                    progress::crashed(trace, *controller, log, findings);
                }
                if let Some((next, _)) = history.records.get(index + 1) {
                    replay.flaw = Some(format!("line {next} comes after the run's end"));
                    replay.is_altered = true;
                }
                replay.ending = Some(ending);
                break;
            }
            _ => {}
        }
    }
    replay
}

/// Anything `unexplained` makes the verdict inconclusive. Anything `unproven` does so only if no rule broke.
fn conclude(
    replay: &Replay,
    unexplained: Option<String>,
    broke: bool,
    unproven: impl Fn() -> Option<String>,
) -> (Verdict, Option<String>) {
    let reason = match (replay.ending, replay.flaw.clone().or(unexplained)) {
        (Some(Ending::Failed { cause }), _) => return (Verdict::Error, Some(cause.clone())),
        (_, Some(doubt)) => doubt,
        (None, _) => "the history stops before the run's end".to_owned(),
        (Some(Ending::Interrupted), _) => "the run was interrupted".to_owned(),
        (Some(Ending::Deadline { step }), _) => format!("time ran out in the step `{step}`"),
        _ if broke => return (Verdict::Violation, None),
        (Some(Ending::Unreached { state }), _) => {
            format!("no rule broke, but the scenario never reached its point: {state}")
        }
        _ if !replay.is_settled => "the run ended before the cluster had settled".to_owned(),
        _ => match replay.overlooked.clone().or_else(unproven) {
            Some(reason) => reason,
            None => return (Verdict::Pass, None),
        },
    };
    (Verdict::Inconclusive, Some(reason))
}
