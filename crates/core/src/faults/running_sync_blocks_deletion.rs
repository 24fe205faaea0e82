//! An application cannot be deleted while its sync waits.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let has_begun = |key| case.then.objects.live(key).is_none_or(|object| object.deleting);
    let is_older =
        case.app.pending().zip(case.app.deletions.last()).is_some_and(|(sync, (from, _))| sync.rv < *from);
    case.breaks(DELETION_ENDS)
        && is_older
        && !case.app.view.results().iter().any(|result| has_begun(&result.key))
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::Deleting = symptom else { return None };
    let began_earlier = seen.view.operation.is_some() && Some(seen.app.began) <= seen.view.deleted_at;
    (began_earlier && seen.has_hung()).then(|| {
        seen.needs_terminating("cannot be deleted, since a sync that began earlier is still running.")
    })
});

pub const SET: InSet = Never("It takes a deletion during a sync that hangs, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_deletion_of_the_resources_has_begun() {
        near_miss(
            FaultId::RunningSyncBlocksDeletion,
            "app-of-apps-delete-parent-mid-sync.3.4.3",
            objects(|object| object.deleting = true),
        );
    }
}
