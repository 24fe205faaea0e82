//! A sync waits for ever for a resource that has been deleted.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| hangs::awaits_gone(case, |key, _| key.is_argocd("Application")));

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::AwaitsHealth(key) = symptom else { return None };
    let is_missed = seen.view.out_of_sync().any(|resource| resource.key.name() == key.name());
    let words = format!("waits for its child {} to be Healthy, which has been deleted.", key.name());
    (key.is_argocd("Application") && seen.child(key).is_none() && is_missed && seen.has_hung())
        .then(|| seen.needs_terminating(words))
});

pub const SET: InSet = Never("It takes a deletion in the middle of a sync, which no manifest foretells.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_child_is_still_there() {
        near_miss(
            FaultId::SyncWaitsForDeletedChild,
            "app-of-apps-child-deleted-mid-sync.3.3.6",
            never_gone("Application"),
        );
    }
}
