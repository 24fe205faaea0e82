//! Without self-heal, auto-sync takes an edit of an application with several sources for drift.

use super::prelude::*;

pub const HISTORY: InHistory = By(|case| {
    let [.., old, new] = &case.app.generations.specs[..] else { return false };
    let (old, new) = (&old.view, &new.view);
    case.breaks(progress::AUTO_SYNCS)
        && new.sources.len() > 1
        && !new.auto_sync.is_some_and(|policy| policy.self_heal)
        && stalls::newest_change(case).is_some_and(Change::is_edit)
        && old.spec != new.spec
});

pub const DUMP: InDump = By(|seen, symptom| {
    let Symptom::NotAutoSynced = symptom else { return None };
    let (view, synced) = (seen.view, &seen.view.state.as_ref()?.revision);
    let is_edited = synced.spec != view.spec && synced.commits == view.compared.commits;
    let words = "is OutOfSync after an edit of its sources, which auto-sync takes for drift.";
    (view.sources.len() > 1 && is_edited && !view.auto_sync?.self_heal && seen.idle() >= STALL_SECONDS)
        .then(|| seen.needs_a_sync(State::Stuck, words))
});

pub const SET: InSet = Never("It takes an edit of the sources, which one revision does not show.");

#[cfg(test)]
mod tests {
    use crate::faults::tests::*;

    #[test]
    fn is_not_named_if_the_application_heals_itself() {
        near_miss(
            FaultId::EditOfSeveralSourcesNotSynced,
            "auto-sync-changed-source.3.1.9",
            views(|view| view.auto_sync.iter_mut().for_each(|policy| policy.self_heal = true)),
        );
    }
}
