//! Says which of Argo CD's registered faults caused a violation, from the events of the history alone.
//!
//! A violation has one or more [suspects](suspects): the applications whose state led to it. Each fault has a
//! [signature](signatures), which looks for its mechanism in one suspect. A violation gets a fault only if every
//! suspect fits a signature, so that a new bug is never filed under an old one that happens to be nearby.

mod case;
mod consequences;
mod past;
mod signatures;
mod suspects;
#[cfg(test)]
mod tests;

use self::case::Case;
use self::past::Past;
use self::signatures::Signature;
use crate::check::Violation;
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

/// The ids of the faults that can be recognised.
pub fn fault_ids() -> impl Iterator<Item = &'static str> {
    signatures::all().map(|signature| signature.fault)
}

/// Sets each violation's `fault`. `whole` is the trace of the whole history.
pub fn attribute(violations: &mut [Violation], history: &History, whole: &Trace) {
    attribute_among(violations, history, whole, &Vec::from_iter(signatures::all()));
}

fn attribute_among(
    violations: &mut [Violation],
    history: &History,
    whole: &Trace,
    signatures: &[&Signature],
) {
    let faults = examine(violations, history, whole, |cases| {
        let faults = Option::<Vec<_>>::from_iter(cases.iter().map(|case| fault_of(case, signatures)))?;
        faults.first().copied()
    });
    for (violation, fault) in violations.iter_mut().zip(faults) {
        violation.fault = fault.map(str::to_owned);
    }
    consequences::inherit(violations, history, whole);
}

/// The suspects of each violation.
pub fn suspects(violations: &[Violation], history: &History) -> Vec<Vec<Suspect>> {
    let signatures = Vec::from_iter(signatures::all());
    let describe = |case: &Case| Suspect {
        application: history.header.short(&case.app.view.name).to_owned(),
        state: format!(
            "is {} and called {}",
            case.then.rollout_state(case.app),
            case.claim().map_or("nothing", |claim| claim.as_str())
        ),
        is_explained: fault_of(case, &signatures).is_some(),
    };
    examine(violations, history, &Trace::of(history), |cases| {
        cases.iter().filter(|case| !case.app.view.name.is_empty()).map(describe).collect()
    })
}

fn fault_of(case: &Case, signatures: &[&Signature]) -> Option<&'static str> {
    signatures.iter().find(|signature| (signature.fits)(case)).map(|signature| signature.fault)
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
    let mut moments = Vec::from_iter(violations.iter().map(|own| case::decisive_line(own, whole)).zip(0..));
    moments.sort_unstable();
    let (past, nobody) = (Past::of(history), ApplicationHistory::default());
    let (mut then, mut records) = (Trace::new(history.header.clone()), history.records.iter().peekable());
    for (line, index) in moments {
        while let Some((line, record)) = records.next_if(|(own, _)| *own <= line) {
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
