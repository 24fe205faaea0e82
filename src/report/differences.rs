//! What differs between the attempts at one fixture on two versions, and whether chance explains it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rollcheck_core::history::{Rule, Verdict};
use rollcheck_scenario::register::Rate;
use serde::Serialize;

use super::{Outcome, Shift};
use crate::catalog;

#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    pub change: Shift,
    pub fault: Option<String>,
    pub rule: Rule,
    pub application: Option<String>,
    pub before: Rate,
    pub after: Rate,
}

/// A fault, or else a rule and, for `expect`, which expectation.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Fault(String),
    Rule(Rule, Option<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    At(Option<String>),
    /// It is chance which application exceeds a limit or is seen to spin first, so those are only counted.
    Nth(usize),
}

/// What one attempt showed, each with the rule and the application of its first violation.
type Shown<'a> = BTreeMap<(Cause, Place), (Rule, &'a Option<String>)>;

/// The attempts on one version that ended as `pass` or `violation`.
struct Side<'a> {
    attempts: Vec<&'a Outcome>,
    shown: Vec<Shown<'a>>,
}

/// Each thing that showed in a different share of the attempts.
pub fn between(before: &[&Outcome], after: &[&Outcome]) -> Vec<Difference> {
    let by_fault = before.iter().chain(after).all(|attempt| attempt.diagnosed);
    let [old, new] = [before, after].map(|attempts| Side::of(attempts, by_fault));
    let all = BTreeMap::from_iter(old.shown.iter().chain(&new.shown).flatten());
    let differences = all.into_iter().filter_map(|(item, (rule, application))| {
        let (before, after) = (old.rate(item), new.rate(item));
        let change = match (before.shown * after.of).cmp(&(after.shown * before.of)) {
            std::cmp::Ordering::Equal => return None,
            std::cmp::Ordering::Less if before.shown == 0 => new.against(&old, item, Shift::NewlyBroken),
            std::cmp::Ordering::Greater if after.shown == 0 => old.against(&new, item, Shift::Fixed),
            _ if after.exceeds(before) => Shift::MoreFrequent,
            _ => Shift::Same,
        };
        let fault = if let Cause::Fault(id) = &item.0 { Some(id.clone()) } else { None };
        Some(Difference { change, fault, rule: *rule, application: (*application).clone(), before, after })
    });
    differences.collect()
}

impl<'a> Side<'a> {
    fn of(attempts: &[&'a Outcome], by_fault: bool) -> Self {
        let has_verdict = |attempt: &&Outcome| matches!(attempt.verdict, Verdict::Pass | Verdict::Violation);
        let attempts = Vec::from_iter(attempts.iter().copied().filter(has_verdict));
        let items = |attempt: &&'a Outcome| {
            let (mut items, mut counted) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new());
            for violation in &attempt.violations {
                let should =
                    || attempt.id.iter().fold(violation.should.clone(), |text, id| text.replace(id, ""));
                let by_rule = || Cause::Rule(violation.rule, (violation.rule == Rule::Expect).then(should));
                let cause = violation.fault.clone().filter(|_| by_fault).map_or_else(by_rule, Cause::Fault);
                let place = if matches!(violation.rule, Rule::MaxUpdate | Rule::Loop) {
                    let names = counted.entry(cause.clone()).or_default();
                    names.insert(&violation.application);
                    Place::Nth(names.len())
                } else {
                    Place::At(violation.application.clone())
                };
                items.entry((cause, place)).or_insert((violation.rule, &violation.application));
            }
            items
        };
        Self { shown: attempts.iter().map(items).collect(), attempts }
    }

    /// An attempt that was cut short counts only for what it showed.
    fn rate(&self, item: &(Cause, Place)) -> Rate {
        let each = self.shown.iter().map(|items| items.contains_key(item)).zip(&self.attempts);
        Rate::count(each.filter(|(shows, attempt)| *shows || attempt.is_decided()).map(|(shows, _)| shows))
    }

    fn places(&self, cause: &Cause) -> BTreeSet<&Place> {
        self.shown
            .iter()
            .flat_map(BTreeMap::keys)
            .filter(|(other, _)| other == cause)
            .map(|(_, place)| place)
            .collect()
    }

    fn races(&self, cause: &Cause) -> bool {
        self.attempts.iter().any(|attempt| match cause {
            // An expectation that names no fault stands for any cause under its rule.
            Cause::Fault(id) if attempt.racing_faults.is_empty() => {
                catalog::fault(id).is_some_and(|fault| !fault.rules.is_disjoint(&attempt.races))
            }
            Cause::Fault(id) => attempt.racing_faults.contains(id),
            Cause::Rule(rule, _) => attempt.races.contains(rule),
        })
    }

    /// This side showed `item` and the `other` never did. Returns `shift` unless chance could explain that.
    fn against(&self, other: &Self, item: &(Cause, Place), shift: Shift) -> Shift {
        let (rate, (cause, place)) = (self.rate(item), item);
        let (places, others) = (self.places(cause), other.places(cause));
        let has_spread = others.is_empty() || matches!(place, Place::At(_)) && places.is_superset(&others);
        let never_races =
            matches!(cause, Cause::Fault(id) if catalog::fault(id).is_some_and(|fault| !fault.is_race()));
        // Earlier runs of both versions went the same way.
        let is_known = self.attempts.iter().chain(&other.attempts).all(|attempt| {
            let is_usual = attempt.expected && attempt.gone.is_empty() && attempt.known_elsewhere.is_empty();
            is_usual && attempt.held_to.is_none()
        });
        let is_steady = !rate.is_mixed() && has_spread && (never_races || is_known && !self.races(cause));
        if rate.exceeds(other.rate(item)) || is_steady && !other.races(cause) {
            shift
        } else if other.races(cause) {
            Shift::Same
        } else {
            Shift::Undecided
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match self.change {
            Shift::NewlyBroken => "new".to_owned(),
            Shift::Undecided => "may be chance".to_owned(),
            Shift::Same => "a race".to_owned(),
            other => other.to_string(),
        };
        let what = self.fault.clone().unwrap_or_else(|| format!("a violation of {}", self.rule));
        let place = self.application.as_ref().map(|name| format!(" at {name}")).unwrap_or_default();
        write!(f, "{word}: {what}{place}, {} -> {}", self.before, self.after)
    }
}
