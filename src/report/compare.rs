//! What an upgrade fixes and what it breaks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rollcheck_core::history::Verdict;
use rollcheck_scenario::register::Rate;
use semver::Version;
use serde::Serialize;

use super::differences::{self, Difference};
use super::matrix::shares;
use super::{Outcome, Report, Status};
use crate::controller::ARGOCD;

/// Ordered from most to least important, which is how changes are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shift {
    NewlyBroken,
    MoreFrequent,
    Fixed,
    /// One side has only `inconclusive` and `error`, or there are too few attempts to rule out a race.
    Undecided,
    /// One side skipped it, or did not run it.
    NotCompared,
    Same,
}

#[derive(Debug, Clone, Serialize)]
pub struct ComparedFixture {
    pub fixture: String,
    pub variant: Option<String>,
    pub change: Shift,
    pub before: String,
    pub after: String,
    pub faults: Vec<Difference>,
    /// The sides differ only by a race that both versions have.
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
    /// The controller that ran the rollouts on each side.
    controllers: [String; 2],
    pub changes: Vec<ComparedFixture>,
    /// What is missing from each report whose run did not finish.
    pub missing: Vec<String>,
}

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
        let results = self.results.iter().filter(|result| result.subject.argocd == *version);
        let has_argocd = results.clone().any(|result| result.subject.controller == ARGOCD);
        let mut side = BTreeMap::<_, Vec<_>>::new();
        for result in results.filter(|result| !has_argocd || result.subject.controller == ARGOCD) {
            side.entry((result.fixture(), result.variant())).or_default().push(result);
        }
        side
    }
}

impl Upgrade {
    pub fn new((old, from): (&Report, &Version), (new, to): (&Report, &Version)) -> Self {
        let missing = indexmap::IndexSet::<_>::from_iter(
            [old, new].into_iter().filter_map(|report| report.completion.gap()),
        );
        let (old, new) = (old.side(from), new.side(to));
        let subjects: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let change = |subject| {
            let [before, after] = [&old, &new].map(|side| side.get(subject).map_or(&[][..], Vec::as_slice));
            let (any, (change, faults)) = (before.iter().chain(after).next()?, shift(before, after));
            Some(ComparedFixture {
                fixture: any.subject.fixture.clone(),
                variant: any.subject.variant.clone(),
                title: any.subject.heading(),
                before: shares(before, Outcome::finding),
                after: shares(after, Outcome::finding),
                still_broken: after.iter().any(|result| result.verdict == Verdict::Violation),
                race: change == Shift::Same && !faults.is_empty(),
                change,
                faults,
            })
        };
        let mut changes: Vec<_> = subjects.into_iter().filter_map(change).collect();
        changes.sort_by_key(|fixture| fixture.change);
        let controller = |side: &BTreeMap<_, Vec<&Outcome>>| {
            side.values().flatten().next().map_or(ARGOCD, |result| &result.subject.controller).to_owned()
        };
        Self {
            format: 1,
            from: from.clone(),
            to: to.clone(),
            controllers: [&old, &new].map(controller),
            changes,
            missing: missing.into_iter().collect(),
        }
    }

    pub fn those(&self, shift: Shift) -> impl Iterator<Item = &ComparedFixture> {
        self.changes.iter().filter(move |fixture| fixture.change == shift)
    }

    /// What is newly broken, more frequent or fixed.
    pub fn news(&self) -> impl Iterator<Item = &ComparedFixture> {
        self.changes.iter().filter(|fixture| fixture.change <= Shift::Fixed)
    }

    /// What differs in too few attempts to rule out a race.
    pub fn unproven(&self) -> impl Iterator<Item = &ComparedFixture> {
        self.changes
            .iter()
            .filter(|fixture| fixture.faults.iter().any(|fault| fault.change == Shift::Undecided))
    }

    pub fn status(&self) -> Status {
        // A fix that may be chance puts no upgrade in doubt.
        let may_be_worse = |fault: &Difference| fault.change == Shift::Undecided && fault.after.shown > 0;
        let is_in_doubt = |fixture: &ComparedFixture| {
            fixture.change == Shift::Undecided && fixture.faults.is_empty()
                || fixture.faults.iter().any(may_be_worse)
        };
        if self.changes.iter().any(|fixture| fixture.change < Shift::Fixed) {
            Status::Differs
        } else if self.changes.iter().any(is_in_doubt) || !self.missing.is_empty() {
            Status::Undecided
        } else {
            Status::AsExpected
        }
    }

    pub fn totals(&self) -> String {
        let always = [Shift::NewlyBroken, Shift::Fixed, Shift::Same];
        let counts = always.into_iter().chain([Shift::MoreFrequent, Shift::Undecided, Shift::NotCompared]);
        let counts = counts.map(|shift| (shift, self.those(shift).count()));
        let said = counts.filter(|(shift, count)| *count > 0 || always.contains(shift));
        let said: Vec<_> = said.map(|(shift, count)| format!("{count} {shift}")).collect();
        let [from, to] = self.controllers.each_ref().map(|controller| {
            if controller == ARGOCD { String::new() } else { format!(" under the {controller} controller") }
        });
        let unfinished = if self.missing.is_empty() { "" } else { "; unfinished" };
        format!("From {}{from} to {}{to}: {}{unfinished}", self.from, self.to, said.join(", "))
    }
}

impl ComparedFixture {
    pub fn in_full(&self) -> String {
        self.faults.iter().fold(self.summary(), |text, fault| format!("{text}; {fault}"))
    }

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
            Self::MoreFrequent => "more frequent",
            Self::Fixed => "fixed",
            Self::Undecided => "undecided",
            Self::NotCompared => "not compared",
            Self::Same => "the same",
        })
    }
}

fn shift(before: &[&Outcome], after: &[&Outcome]) -> (Shift, Vec<Difference>) {
    let lacks = |counts: fn(&Outcome) -> bool| {
        [before, after].iter().any(|side| !side.iter().any(|result| counts(result)))
    };
    if lacks(|result| result.verdict != Verdict::Skipped) {
        return (Shift::NotCompared, Vec::new());
    }
    let [short_before, short_after] = [before, after].map(|side| {
        let seen = side.iter().filter(|result| result.is_decided() || result.rests_short());
        Rate::count(seen.map(|result| result.rests_short()))
    });
    let mut faults = differences::between(before, after);
    faults.sort_by_key(|fault| fault.change);
    let change = faults.first().map_or(Shift::Same, |fault| fault.change);
    let has_begun_to_rest = short_before.of > 0 && short_before.shown == 0 && short_after.shown > 0;
    if has_begun_to_rest && (!short_after.is_mixed() || short_after.exceeds(short_before)) {
        (Shift::NewlyBroken, faults)
    } else if change >= Shift::Fixed && (has_begun_to_rest || lacks(Outcome::is_decided)) {
        (Shift::Undecided, Vec::new())
    } else {
        (change, faults)
    }
}
