//! The rules, tried on histories that are written out event by event, and on those of real runs.

mod accounting;
mod backwards;
mod causes;
mod changes;
mod collateral;
mod done;
mod expect;
mod hooks;
mod loops;
mod lulls;
mod max_update;
mod notes;
mod options;
mod order;
mod planted;
mod progress;
mod prune;
pub mod real;
mod retries;
mod termination;
mod unasked;
mod unmatched;
mod verdict;
mod wave_order;
mod waves;
mod window;

use super::{Judgement, scene};
use crate::history::{Rule, Verdict};

impl Judgement {
    fn broken(&self) -> Vec<(Rule, Option<&str>)> {
        self.violations.iter().map(|violation| (violation.rule, violation.application.as_deref())).collect()
    }

    #[track_caller]
    fn assert_passes(&self) {
        assert_eq!((self.verdict, self.broken()), (Verdict::Pass, vec![]), "{self:#?}");
    }

    /// Exactly one rule broke, for exactly one application.
    #[track_caller]
    fn assert_breaks(&self, rule: Rule, application: &str) {
        let wanted = (Verdict::Violation, vec![(rule, Some(application))]);
        assert_eq!((self.verdict, self.broken()), wanted, "{self:#?}");
    }

    #[track_caller]
    fn assert_inconclusive(&self, why: &str) {
        assert_eq!(self.verdict, Verdict::Inconclusive, "{self:#?}");
        assert!(self.reason.as_ref().is_some_and(|reason| reason.contains(why)), "{self:#?}");
    }

    /// The history claims that nothing more will happen, and the checker neither believes it nor blames anyone.
    #[track_caller]
    fn assert_still_moving(&self) {
        self.assert_inconclusive("claims a standstill");
        assert_eq!(self.broken(), []);
    }
}
