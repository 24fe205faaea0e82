//! Says which of Argo CD's registered faults caused a violation, from the events of the history alone.
//!
//! A violation has one or more [suspects](suspects): the applications whose state led to it. Each of the
//! [faults](crate::faults) looks for its mechanism in one suspect. A violation gets a fault only if every
//! suspect fits one, so that a new bug is never filed under an old one that happens to be nearby.

mod consequences;
mod suspects;
#[cfg(test)]
mod tests;

use crate::check::{self, Judgement, Violation};
use crate::faults::FaultId;
use crate::faults::history::case::{self, Case};
use crate::faults::history::past::Past;
use crate::history::History;
use crate::trace::{ApplicationHistory, Trace};

/// An application that had a part in a violation.
#[derive(Debug, Clone)]
pub struct Suspect {
    /// Its name, without the run's id.
    pub application: String,
    /// Its rollout state and what its set called it, in words.
    pub state: String,
    pub is_explained: bool,
}

/// Judges a history, and names the fault behind each violation.
pub fn judge(history: &History) -> Judgement {
    let (mut judgement, trace) = check::apply_rules(history);
    attribute(&mut judgement.violations, history, &trace, FaultId::ALL);
    judgement
}

/// Sets each violation's `fault` to one of the `candidates`. `whole` is the trace of the whole history.
pub(crate) fn attribute(
    violations: &mut [Violation],
    history: &History,
    whole: &Trace,
    candidates: &[FaultId],
) {
    let faults = examine(violations, history, whole, |cases| {
        let faults = Option::<Vec<_>>::from_iter(cases.iter().map(|case| fault_of(case, candidates)))?;
        faults.first().copied()
    });
    for (violation, fault) in violations.iter_mut().zip(faults) {
        violation.fault = fault.map(|fault| fault.to_string());
    }
    consequences::inherit(violations, history, whole);
}

/// The suspects of each violation.
pub fn suspects(violations: &[Violation], history: &History) -> Vec<Vec<Suspect>> {
    let describe = |case: &Case| Suspect {
        application: history.header.short(&case.app.view.name).to_owned(),
        state: format!(
            "is {} and called {}",
            case.then.rollout_state(case.app),
            case.claim().map_or("nothing", |claim| claim.as_str())
        ),
        is_explained: fault_of(case, FaultId::ALL).is_some(),
    };
    examine(violations, history, &Trace::of(history), |cases| {
        cases.iter().filter(|case| !case.app.view.name.is_empty()).map(describe).collect()
    })
}

fn fault_of(case: &Case, candidates: &[FaultId]) -> Option<FaultId> {
    candidates.iter().copied().find(|fault| fault.in_history().function().is_some_and(|fits| fits(case)))
}

/// Gives `read` the cases of each violation, one for each suspect. The history is replayed only once for them all.
fn examine<T: Default>(
    violations: &[Violation],
    history: &History,
    whole: &Trace,
    read: impl Fn(&[Case]) -> T,
) -> Vec<T> {
    let mut results = Vec::from_iter(violations.iter().map(|_| T::default()));
    if violations.is_empty() {
        return results;
    }
    let mut moments =
        Vec::from_iter(violations.iter().map(|violation| case::decisive_line(violation, whole)).zip(0..));
    moments.sort_unstable();
    let (past, nobody) = (Past::of(history), ApplicationHistory::default());
    let (mut then, mut records) = (Trace::new(history.header.clone()), history.records.iter().peekable());
    for (line, index) in moments {
        while let Some((line, record)) = records.next_if(|(next, _)| *next <= line) {
            then.push(*line, record);
        }
        let violation = &violations[index];
        let named = case::subject(violation, history, &then).unwrap_or(&nobody);
        let case = Case { violation, history, past: &past, then: &then, whole, named, app: named };
        let cases = suspects::of(&case).into_iter().map(|app| Case { app, ..case });
        results[index] = read(&Vec::from_iter(cases));
    }
    results
}
