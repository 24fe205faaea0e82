//! One application destroys what another declares.

use rollcheck_argocd::Removal;

pub use crate::check::collateral::{Act, Destruction, SPARES_CONTENTS, SPARES_SHARED};
use crate::faults::prelude::*;

/// The deletion that a violation of `collateral` is about. Any other that it cites came of this one.
pub fn destruction<'a>(case: &Case<'a>) -> Option<Destruction<'a>> {
    let lives = case.whole.objects.lives().filter(|_| case.is(Rule::Collateral));
    let writes = lives.flat_map(|(key, life)| life.writes.iter().map(move |write| (key, write)));
    let cited = writes.filter(|(_, write)| write.deletes && case.violation.lines.contains(&write.at.line));
    let (key, write) = cited.min_by_key(|(_, write)| write.rv)?;
    Destruction::of(case.whole, key, write)
}

/// Whether it is a prune or a deletion that Argo CD would rightly make if no other application were there: the
/// application had applied the object, and no option keeps it.
pub fn is_routine(case: &Case, destruction: &Destruction) -> bool {
    let Destruction { app, act, key, write } = *destruction;
    let options = app.options_at(write.rv, Some(&write.marks));
    let removal = match act {
        Act::Prune(sync) if sync.request.prune => options.on_prune(),
        Act::Deletion => options.on_deletion(key.kind()),
        _ => Removal::Keeps,
    };
    // Whoever applies an object last owns it. Argo CD may not have seen a write since the last round.
    let round = case.whole.round_before(write.made_by);
    let earlier = case.whole.objects.writes_between(key, 0, write.rv).iter();
    let applies = Vec::from_iter(earlier.filter(|earlier| earlier.author == Author::Other));
    let known = &applies[applies.partition_point(|apply| apply.at < round).saturating_sub(1)..];
    let mut own = app.operations.iter().flat_map(|sync| sync.applied_writes(&case.whole.objects));
    removal != Removal::Keeps && own.any(|applied| known.iter().any(|apply| apply.at == applied.write.at))
}

/// Whether a sync is forced for an object with these marks.
pub fn is_forced(sync: &Operation, marks: &Marks) -> bool {
    sync.request.force || marks.has("Force=true")
}
