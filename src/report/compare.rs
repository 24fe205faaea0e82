//! What an upgrade fixes and what it breaks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rollcheck_core::history::{Rule, Verdict};
use semver::Version;
use serde::Serialize;

use super::matrix::shares;
use super::{Outcome, Report, Status};
use crate::controller::ARGOCD;

/// Ordered from most to least important, which is how changes are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shift {
    NewlyBroken,
    Fixed,
    /// One side has only `inconclusive` and `error`.
    Undecided,
    /// One side skipped it, or did not run it.
    NotCompared,
    Same,
}

#[derive(Debug, Clone, Serialize)]
pub struct Change {
    pub fixture: String,
    pub variant: Option<String>,
    pub change: Shift,
    pub before: String,
    pub after: String,
    /// The sides differ only in rules that the other version is also known to break in some runs.
    pub race: bool,
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub still_broken: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Upgrade {
    format: u32,
    pub from: Version,
    pub to: Version,
    /// What drove the rollouts on each side.
    controllers: [String; 2],
    pub changes: Vec<Change>,
}

/// A rule, and for `expect`, which expectation.
type Fault = (Rule, Option<String>);

impl Report {
    pub(crate) fn versions(&self) -> BTreeSet<&Version> {
        self.results.iter().map(|result| &result.subject.argocd).collect()
    }

    /// From each version to the next.
    pub(crate) fn upgrades(&self) -> Vec<Upgrade> {
        let versions = Vec::from_iter(self.versions());
        versions.array_windows().map(|[from, to]| Upgrade::new((self, from), (self, to))).collect()
    }

    /// Pools all backends. Results of other controllers are used only if there are none of Argo CD's own.
    fn side(&self, version: &Version) -> BTreeMap<(&str, Option<&str>), Vec<&Outcome>> {
        let own = self.results.iter().filter(|result| result.subject.argocd == *version);
        let has_argocd = own.clone().any(|result| result.subject.controller == ARGOCD);
        let mut side = BTreeMap::<_, Vec<_>>::new();
        for result in own.filter(|result| !has_argocd || result.subject.controller == ARGOCD) {
            side.entry((result.fixture(), result.variant())).or_default().push(result);
        }
        side
    }
}

impl Upgrade {
    pub fn new((old, from): (&Report, &Version), (new, to): (&Report, &Version)) -> Self {
        let (old, new) = (old.side(from), new.side(to));
        let subjects: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let change = |subject| {
            let [before, after] = [&old, &new].map(|side| side.get(subject).map_or(&[][..], Vec::as_slice));
            let (any, (change, race)) = (before.iter().chain(after).next()?, shift(before, after));
            Some(Change {
                fixture: any.subject.fixture.clone(),
                variant: any.subject.variant.clone(),
                title: any.subject.heading(),
                before: shares(before, Outcome::finding),
                after: shares(after, Outcome::finding),
                still_broken: !faults(after).is_empty(),
                change,
                race,
            })
        };
        let mut changes: Vec<_> = subjects.into_iter().filter_map(change).collect();
        changes.sort_by_key(|own| own.change);
        let controller = |side: &BTreeMap<_, Vec<&Outcome>>| {
            side.values().flatten().next().map_or(ARGOCD, |own| &own.subject.controller).to_owned()
        };
        Self {
            format: 1,
            from: from.clone(),
            to: to.clone(),
            controllers: [&old, &new].map(controller),
            changes,
        }
    }

    pub fn those(&self, shift: Shift) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |own| own.change == shift)
    }

    /// What is newly broken or fixed.
    pub fn news(&self) -> impl Iterator<Item = &Change> {
        self.those(Shift::NewlyBroken).chain(self.those(Shift::Fixed))
    }

    pub fn status(&self) -> Status {
        match [Shift::NewlyBroken, Shift::Undecided].map(|shift| self.those(shift).count()) {
            [0, 0] => Status::AsExpected,
            [0, _] => Status::Undecided,
            _ => Status::Differs,
        }
    }

    pub fn totals(&self) -> String {
        let always = [Shift::NewlyBroken, Shift::Fixed, Shift::Same];
        let counts = always.into_iter().chain([Shift::Undecided, Shift::NotCompared]);
        let counts = counts.map(|shift| (shift, self.those(shift).count()));
        let said = counts.filter(|(shift, count)| *count > 0 || always.contains(shift));
        let said: Vec<_> = said.map(|(shift, count)| format!("{count} {shift}")).collect();
        let [from, to] = self
            .controllers
            .each_ref()
            .map(|own| if own == ARGOCD { String::new() } else { format!(" under the {own} controller") });
        format!("From {}{from} to {}{to}: {}", self.from, self.to, said.join(", "))
    }
}

impl Change {
    pub fn summary(&self) -> String {
        match (self.before == self.after, self.race) {
            (true, _) => self.after.clone(),
            (false, false) => format!("{} -> {}", self.before, self.after),
            (false, true) => format!("{} -> {} (a known race on both)", self.before, self.after),
        }
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NewlyBroken => "newly broken",
            Self::Fixed => "fixed",
            Self::Undecided => "undecided",
            Self::NotCompared => "not compared",
            Self::Same => "the same",
        })
    }
}

/// Also returns whether a difference was put down to a race.
fn shift(before: &[&Outcome], after: &[&Outcome]) -> (Shift, bool) {
    let lacks = |verdicts: &[Verdict]| {
        [before, after].iter().any(|side| !side.iter().any(|own| verdicts.contains(&own.verdict)))
    };
    if lacks(&[Verdict::Pass, Verdict::Violation, Verdict::Inconclusive, Verdict::Error]) {
        return (Shift::NotCompared, false);
    }
    if lacks(&[Verdict::Pass, Verdict::Violation]) {
        return (Shift::Undecided, false);
    }
    let (old, new) = (faults(before), faults(after));
    let has_more = |these: &BTreeSet<Fault>, those, others: &[&Outcome]| {
        these.difference(those).any(|(rule, _)| !others.iter().any(|other| other.races.contains(rule)))
    };
    if has_more(&new, &old, before) {
        (Shift::NewlyBroken, false)
    } else if has_more(&old, &new, after) {
        (Shift::Fixed, false)
    } else {
        (Shift::Same, old != new)
    }
}

fn faults(attempts: &[&Outcome]) -> BTreeSet<Fault> {
    let broken = attempts.iter().filter(|attempt| attempt.verdict == Verdict::Violation);
    let each = broken.flat_map(|attempt| {
        let anonymous = |text: &str| attempt.id.iter().fold(text.to_owned(), |text, id| text.replace(id, ""));
        let faults = attempt.violations.iter();
        faults.map(move |own| (own.rule, (own.rule == Rule::Expect).then(|| anonymous(&own.should))))
    });
    each.collect()
}
