//! Says where each rollout stands and why, from one dump of Argo CD's objects.
//!
//! It has no history to go by. So it names a fault only where the dump holds that fault's own evidence, and says
//! `unknown` where two causes would look alike.

mod application;
mod deletion;
mod dump;
mod finding;
mod order;
mod parent;

mod repeats;
mod set;
mod stalls;
mod sync;

pub use dump::{App, Dump, Id};
pub use finding::{Finding, Hold, State};
use jiff::Timestamp;
pub use repeats::Repeats;

use crate::history::Strategy;

/// A set, or a parent of applications, or an application that has neither.
#[derive(Debug, Clone, PartialEq)]
pub struct Explained {
    pub id: Id,
    pub kind: &'static str,
    /// The first step or wave that has not ended, from 1.
    pub step: Option<usize>,
    pub steps: Vec<StepRow>,
    pub strategy: Strategy,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct StepRow {
    pub applications: Vec<String>,
    pub done: usize,
    /// How many may be in flight at once.
    pub limit: usize,
}

#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    /// For sync windows.
    pub at: Timestamp,
    /// Whether the dump is known to be of `at`. If not, silence is measured up to its newest timestamp.
    pub is_exact: bool,
    /// Whether the Argo CD in question can have a registered fault.
    pub can_have: &'a dyn Fn(&str) -> bool,
}

/// What every part of an explanation reads.
struct Context<'a> {
    dump: &'a Dump,
    at: Timestamp,
    clock: Timestamp,
    openings: application::Openings,
}

impl Context<'_> {
    fn seconds_since(&self, moment: Timestamp) -> i64 {
        self.clock.as_second() - moment.as_second()
    }
}

pub fn explain(dump: &Dump, circumstances: Circumstances) -> Vec<Explained> {
    let Circumstances { at, is_exact, can_have } = circumstances;
    let context = Context {
        dump,
        at,
        clock: if is_exact { at.max(dump.newest) } else { dump.newest },
        openings: Default::default(),
    };
    let members = dump.members();
    let mut all = Vec::from_iter(members.iter().map(|(id, apps)| set::explain(id, apps, &context)));
    all.extend(parent::explain_all(&members, &context));
    for explained in &mut all {
        explained
            .findings
            .iter_mut()
            .filter(|own| own.fault.is_some_and(|fault| !can_have(fault)))
            .for_each(Finding::doubt);
        explained.findings.sort_by_key(|own| (own.state, !own.is_unsafe));
    }
    all
}

impl Explained {
    pub fn state(&self) -> State {
        self.findings.iter().map(|own| own.state).min().unwrap_or(State::Done)
    }

    pub fn is_unsafe(&self) -> bool {
        self.findings.iter().any(|own| own.is_unsafe)
    }
}
