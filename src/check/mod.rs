//! History in, verdict out. Each rule has a file.

mod expect;
mod max_update;
mod order;
mod outage;
mod progress;
mod prune;
mod rolled;
mod termination;
mod unmatched;
mod violation;
mod waves;
mod window;

#[cfg(test)]
pub(crate) mod tests;

use std::collections::HashSet;

pub use violation::{Violation, seconds};

use crate::history::{Ending, Event, History, Verdict};
use crate::trace::{Stillness, Trace};

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Under `inconclusive` and `error`, what the usable part of the record shows.
    pub violations: Vec<Violation>,
    /// Why the verdict is neither `pass` nor `violation`.
    pub reason: Option<String>,
    /// Applications whose rollout went on only once a barrier had nudged Argo CD.
    pub nudged: Vec<String>,
}

pub fn judge(history: &History) -> Judgement {
    let mut trace = Trace::new(history.header.clone());
    let mut violations = Vec::new();
    let mut doubt = None;
    let mut ending = None;
    let mut is_settled = false;
    for (line, record) in &history.records {
        trace.push(*line, record);
        match &record.event {
            Event::Step { .. } => is_settled = false,
            Event::Settled => match trace.stillness() {
                Stillness::Moving => {
                    doubt = Some(format!("line {line} claims a standstill that the events do not show"))
                }
                still => {
                    is_settled = true;
                    violations.extend(prune::left_over(&trace));
                    if let Stillness::Standstill(proof) = still {
                        violations.extend(progress::stalled(&trace, proof));
                        violations.extend(termination::hanging(&trace, proof));
                    }
                }
            },
            Event::Expect { application, about, want, got } => {
                violations.extend(expect::unmet(&trace, application.as_deref(), about, want, got));
            }
            event if let Some(complaint) = outage::complaint(event) => {
                doubt = Some(format!(
                    "Argo CD could not reach a part of the cluster at line {line}: {complaint}"
                ));
                ending = history.records.iter().find_map(|(_, record)| match &record.event {
                    Event::End { ending } => Some(ending),
                    _ => None,
                });
                break;
            }
            Event::Gap { stream, cause } => {
                doubt = Some(format!("the watch of {stream} lost events at line {line}: {cause}"));
                break;
            }
            Event::End { ending: how } => {
                if let Ending::Crashed { controller, log } = how {
                    violations.push(progress::crashed(&trace, *controller, log));
                }
                ending = Some(how);
                break;
            }
            _ => {}
        }
    }

    let rolled = rolled::Rolled::new(&trace);
    violations.extend(order::overtaking(&rolled));
    violations.extend(max_update::exceeded(&rolled));
    violations.extend(unmatched::synced(&rolled));
    violations.extend(window::breached(&trace));
    violations.extend(prune::lost(&trace));
    violations.extend(waves::early(&trace));
    violations.extend(termination::out_of_order(&trace));

    // One fault shows at every later standstill too; its first sight says it all.
    violations.sort_by_key(|violation| violation.lines.iter().max().copied());
    let mut seen = HashSet::new();
    violations.retain(|violation| seen.insert(violation.identity()));

    let (verdict, reason) = conclude(ending, doubt, is_settled, !violations.is_empty());
    Judgement { verdict, violations, reason, nudged: rolled.nudged() }
}

fn conclude(
    ending: Option<&Ending>,
    doubt: Option<String>,
    is_settled: bool,
    broke: bool,
) -> (Verdict, Option<String>) {
    let reason = match (ending, doubt) {
        (Some(Ending::Failed { cause }), _) => return (Verdict::Error, Some(cause.clone())),
        (_, Some(doubt)) => doubt,
        (None, _) => "the history stops before the run's end".to_owned(),
        (Some(Ending::Interrupted), _) => "the run was interrupted".to_owned(),
        (Some(Ending::Deadline { step }), _) => format!("time ran out in the step `{step}`"),
        _ if broke => return (Verdict::Violation, None),
        (Some(Ending::Unreached { state }), _) => {
            format!("no rule broke, but the scenario never reached its point: {state}")
        }
        _ if is_settled => return (Verdict::Pass, None),
        _ => "the run ended before the cluster had settled".to_owned(),
    };
    (Verdict::Inconclusive, Some(reason))
}
